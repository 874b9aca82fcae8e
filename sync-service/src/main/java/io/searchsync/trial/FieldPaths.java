package io.searchsync.trial;

import io.searchsync.schema.Nearest;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The fields that an index's mappings declare, or would take. */
final class FieldPaths {
  /** Types under which any name can be searched. */
  private static final Set<String> FREE_FORM =
      Set.of("flattened", "flat_object", "rank_features", "sparse_vector");

  private final Set<String> declared = new HashSet<>();
  private final Set<String> openPrefixes = new HashSet<>();

  FieldPaths(JsonNode mappings) {
    add("", mappings);
  }

  /** Names that start with an underscore are the server's, such as {@code title._2gram}. */
  boolean has(String path) {
    return declared.contains(path)
        || ("." + path).contains("._")
        || openPrefixes.stream().anyMatch(path::startsWith);
  }

  String hint(String path) {
    return Nearest.hint(path, declared);
  }

  private void add(String prefix, JsonNode mapping) {
    if (FREE_FORM.contains(mapping.path("type").asString(""))
        || !mapping.path("dynamic").asString("strict").equals("strict")) {
      openPrefixes.add(prefix);
    }
    Stream.of("properties", "fields", "runtime")
        .flatMap(key -> mapping.path(key).propertyStream())
        .forEach(
            field -> {
              declared.add(prefix + field.getKey());
              add(prefix + field.getKey() + ".", field.getValue());
            });
  }
}
