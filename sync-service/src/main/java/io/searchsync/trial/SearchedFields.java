package io.searchsync.trial;

import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The fields that a query names, as far as the common kinds of query go. The cluster takes a field
 * that does not exist without a word, and finds nothing.
 */
final class SearchedFields {
  private static final Set<String> KEYED_BY_FIELD =
      Set.of(
          "match",
          "match_phrase",
          "match_phrase_prefix",
          "match_bool_prefix",
          "term",
          "terms",
          "range",
          "prefix",
          "wildcard",
          "regexp",
          "fuzzy");
  private static final Set<String> COMPOUND =
      Set.of("bool", "nested", "constant_score", "dis_max", "function_score", "boosting");
  private static final Set<String> CLAUSES =
      Set.of("must", "must_not", "should", "filter", "query", "queries", "positive", "negative");

  private SearchedFields() {}

  static Stream<String> of(JsonNode query) {
    return query.isArray()
        ? query.valueStream().flatMap(SearchedFields::of)
        : query.propertyStream().flatMap(kind -> of(kind.getKey(), kind.getValue()));
  }

  private static Stream<String> of(String kind, JsonNode body) {
    if (KEYED_BY_FIELD.contains(kind)) {
      return body.propertyNames().stream().filter(name -> !name.equals("boost"));
    }
    if (COMPOUND.contains(kind)) {
      return body.propertyStream()
          .filter(clause -> CLAUSES.contains(clause.getKey()))
          .flatMap(clause -> of(clause.getValue()));
    }
    JsonNode named = body.path(kind.equals("exists") ? "field" : "fields");
    return (named.isArray() ? named.valueStream() : Stream.of(named))
        .filter(JsonNode::isString)
        .map(name -> name.asString().replaceFirst("\\^.*", ""))
        .filter(name -> !name.contains("*"));
  }
}
