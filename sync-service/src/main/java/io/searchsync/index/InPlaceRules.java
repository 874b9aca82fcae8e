package io.searchsync.index;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Decides whether an index can take a definition as it stands. A pass rewrites only documents whose
 * content differs, so nothing may change how the same content is indexed.
 */
final class InPlaceRules {
  private static final String PROPERTIES = "properties";
  private static final Set<String> NOT_ABOUT_INDEXING =
      Set.of("_meta", "search_analyzer", "search_quote_analyzer");

  private InPlaceRules() {}

  /**
   * The fields of which more differs than an index can take.
   *
   * @param isField whether a path is that of one of the definition's own fields
   */
  static List<String> remapped(JsonNode built, JsonNode wanted, Predicate<String> isField) {
    return remapped("", built, wanted, true, isField).toList();
  }

  private static Stream<String> remapped(
      String path,
      JsonNode built,
      JsonNode wanted,
      boolean strictAbove,
      Predicate<String> isField) {
    if (Changes.keys(built, wanted).stream()
        .anyMatch(
            key ->
                !key.equals(PROPERTIES)
                    && !NOT_ABOUT_INDEXING.contains(key)
                    && !built.path(key).equals(wanted.path(key)))) {
      return Stream.of(path.isEmpty() ? "the index as a whole" : path);
    }
    boolean strict =
        built.has("dynamic") ? built.path("dynamic").asString().equals("strict") : strictAbove;
    return wanted
        .path(PROPERTIES)
        .propertyStream()
        .flatMap(
            field -> {
              String below = (path.isEmpty() ? "" : path + ".") + field.getKey();
              JsonNode before = built.path(PROPERTIES).get(field.getKey());
              if (before != null) {
                return remapped(below, before, field.getValue(), strict, isField);
              }
              // Documents may hold that key already, unindexed.
              return strict || isField.test(below) ? Stream.empty() : Stream.of(below);
            });
  }
}
