package io.searchsync.schema.model;

import io.searchsync.schema.catalog.Column;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The mapping of one value, in types that every supported server has and that refuse no value. */
final class ValueMappings {
  /** The most characters whose UTF-8 always fits in one term. */
  private static final int MAX_KEYWORD = 8191;

  private static final int LONG_DIGITS = 18;
  private static final int WGS_84 = 4326;

  private ValueMappings() {}

  /** A given mapping with a type replaces the derived one; without one it adds to it. */
  static ObjectNode of(Column column, boolean key, @Nullable ObjectNode given) {
    if (given == null || given.isEmpty()) {
      return derived(column, key);
    }
    boolean holdsJson =
        switch (column.kind()) {
          case JSON -> true;
          case TEXT, BINARY ->
              (given.has("type") || given.has("properties"))
                  && given.path("enabled").asBoolean(true);
          default -> false;
        };
    boolean objects =
        holdsJson && Set.of("object", "nested").contains(given.path("type").asString("object"));
    // Keys that the user did not map stay in _source: the root's strictness would refuse the
    // document.
    ObjectNode mapping =
        objects
            ? type("object").put("dynamic", false)
            : given.has("type") ? JsonNodeFactory.instance.objectNode() : derived(column, key);
    return mapping.setAll(given.deepCopy());
  }

  /**
   * An object whose keys come from rows is one field to the index, unless the user maps it
   * otherwise.
   */
  static ObjectNode ofKeys(@Nullable ObjectNode given) {
    // A term holds the key too.
    ObjectNode mapping = type("flattened").put("ignore_above", MAX_KEYWORD / 2);
    if (given == null) {
      return mapping;
    }
    if (Stream.of("type", "properties", "dynamic", "enabled").anyMatch(given::has)) {
      mapping = type("object");
      if (Set.of("object", "nested").contains(given.path("type").asString("object"))) {
        mapping.put("dynamic", false);
      }
    }
    return mapping.setAll(given.deepCopy());
  }

  private static ObjectNode derived(Column column, boolean key) {
    return switch (column.kind()) {
      case INTEGER -> integer(column);
      case YEAR -> type("integer");
      case BIT ->
          column.size() == 1
              ? type("boolean")
              : column.size() < Long.SIZE ? type("long") : pastLong(column);
      case DECIMAL ->
          column.scale() > 0
              ? type("double")
              : column.size() <= LONG_DIGITS ? type("long") : pastLong(column);
      case FLOAT -> type("float");
      case DOUBLE -> type("double");
      case DATE, DATETIME, TIMESTAMP -> type("date");
      case TIME, ENUM, SET -> type("keyword");
      case OTHER -> keyword();
      case TEXT -> text(column, key);
      case BINARY -> type("binary");
      case GEOMETRY ->
          column.dataType().equals("point") && column.srid() == WGS_84
              ? type("geo_point").put("ignore_malformed", true)
              : unindexed();
      case JSON -> unindexed();
    };
  }

  private static ObjectNode integer(Column column) {
    if (column.dataType().equals("bigint")) {
      return column.unsigned() ? pastLong(column) : type("long");
    }
    return type(
        column.position() < 0 || (column.dataType().equals("int") && column.unsigned())
            ? "long"
            : "integer");
  }

  /** Sorts and ranges work up to 2^63. A column's larger values are found by the keyword. */
  private static ObjectNode pastLong(Column column) {
    ObjectNode mapping = type("long").put("ignore_malformed", true);
    return column.position() < 0 ? mapping : withKeyword(mapping, type("keyword"));
  }

  private static ObjectNode text(Column column, boolean key) {
    if (key) {
      return keyword();
    }
    return column.position() >= 0 && column.dataType().endsWith("text")
        ? type("text")
        : withKeyword(type("text"), keyword());
  }

  private static ObjectNode withKeyword(ObjectNode mapping, ObjectNode keyword) {
    mapping.putObject("fields").set("keyword", keyword);
    return mapping;
  }

  private static ObjectNode keyword() {
    return type("keyword").put("ignore_above", MAX_KEYWORD);
  }

  private static ObjectNode unindexed() {
    return type("object").put("enabled", false);
  }

  static ObjectNode type(String type) {
    return JsonNodeFactory.instance.objectNode().put("type", type);
  }
}
