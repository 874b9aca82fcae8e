package io.searchsync.schema.catalog;

/** The families of MySQL types whose values are spelled alike. */
public enum ColumnKind {
  INTEGER,
  DECIMAL,
  FLOAT,
  DOUBLE,
  BIT,
  YEAR,
  DATE,
  DATETIME,
  TIMESTAMP,
  TIME,
  TEXT,
  BINARY,
  ENUM,
  SET,
  JSON,
  GEOMETRY,
  OTHER;

  /** The kind of a lower-case type name, such as {@code varchar}. */
  public static ColumnKind of(String dataType) {
    return switch (dataType) {
      case "tinyint", "smallint", "mediumint", "int", "integer", "bigint" -> INTEGER;
      case "decimal" -> DECIMAL;
      case "float" -> FLOAT;
      case "double" -> DOUBLE;
      case "bit" -> BIT;
      case "year" -> YEAR;
      case "date" -> DATE;
      case "datetime" -> DATETIME;
      case "timestamp" -> TIMESTAMP;
      case "time" -> TIME;
      case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" -> TEXT;
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "vector" -> BINARY;
      case "enum" -> ENUM;
      case "set" -> SET;
      case "json" -> JSON;
      case "geometry",
          "point",
          "linestring",
          "polygon",
          "multipoint",
          "multilinestring",
          "multipolygon",
          "geomcollection",
          "geometrycollection" ->
          GEOMETRY;
      default -> OTHER;
    };
  }
}
