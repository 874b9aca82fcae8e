package io.searchsync.schema.value;

import tools.jackson.databind.JsonNode;

/** The families of mapping types that read a value alike. */
public enum MappingKind {
  TEXT,
  /** Text, or an object with a suggestion's input and weight. */
  COMPLETION,
  WHOLE_NUMBER,
  FRACTIONAL_NUMBER,
  BOOLEAN,
  DATE,
  BINARY,
  IP,
  /** Takes only a JSON object. */
  OBJECT,
  VECTOR,
  POINT,
  SHAPE,
  /** Takes any value unread, or is a type that only the server knows. */
  OTHER;

  public static MappingKind of(JsonNode mapping) {
    if (!mapping.path("enabled").asBoolean(true)) {
      return OTHER;
    }
    return switch (mapping.path("type").asString("")) {
      case "text",
          "keyword",
          "constant_keyword",
          "counted_keyword",
          "wildcard",
          "match_only_text",
          "search_as_you_type",
          "token_count",
          "version",
          "annotated_text",
          "icu_collation_keyword",
          "semantic_text" ->
          TEXT;
      case "completion" -> COMPLETION;
      case "long", "integer", "short", "byte", "unsigned_long" -> WHOLE_NUMBER;
      case "double", "float", "half_float", "scaled_float", "rank_feature" -> FRACTIONAL_NUMBER;
      case "boolean" -> BOOLEAN;
      case "date", "date_nanos" -> DATE;
      case "binary" -> BINARY;
      case "ip" -> IP;
      case "object",
          "nested",
          "flattened",
          "flat_object",
          "integer_range",
          "long_range",
          "float_range",
          "double_range",
          "date_range",
          "rank_features",
          "sparse_vector",
          "histogram",
          "aggregate_metric_double",
          "percolator" ->
          OBJECT;
      // A vector of bytes or bits may be hex text.
      case "dense_vector", "knn_vector" ->
          mapping.path("element_type").asString("float").equals("float") ? VECTOR : OTHER;
      case "geo_point", "point", "xy_point" -> POINT;
      case "geo_shape", "shape", "xy_shape" -> SHAPE;
      default -> OTHER;
    };
  }
}
