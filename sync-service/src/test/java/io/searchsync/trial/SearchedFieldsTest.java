package io.searchsync.trial;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.base.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SearchedFieldsTest {
  private static final FieldPaths PATHS =
      new FieldPaths(
          Json.object(
              """
              {"dynamic": "strict", "properties": {
                "title": {"type": "text", "fields": {"raw": {"type": "keyword"}}},
                "brand": {"properties": {"name": {"type": "text"}}},
                "extra": {"type": "object", "dynamic": "true"},
                "labels": {"type": "flattened"}}}"""));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"match_all": {}}                                                          | ''
          {"term": {"title.raw": "a"}}                                               | ''
          {"term": {"title.keyword": "a"}}                                           | title.keyword
          {"terms": {"_id": ["1"], "boost": 2}}                                      | ''
          {"exists": {"field": "brand"}}                                             | ''
          {"exists": {"field": "brand.title"}}                                       | brand.title
          {"range": {"extra.any.thing": {"gte": 1}}}                                 | ''
          {"match": {"labels.colour": "red"}}                                        | ''
          {"multi_match": {"query": "a", "fields": ["title^2", "br*", "nmae"]}}      | nmae
          {"bool": {"must": {"match": {"a": 1}}, "filter": [{"term": {"b": 1}}]}}    | a b
          {"nested": {"path": "brand", "query": {"match": {"name": "a"}}}}           | name
          {"script": {"script": {"params": {"term": {"no_field": 1}}}}}              | ''
          """)
  void onlyFieldsThatCannotExistAreUnknown(String query, String unknown) {
    assertThat(
            String.join(
                " ",
                SearchedFields.of(Json.object(query)).filter(field -> !PATHS.has(field)).toList()))
        .isEqualTo(unknown);
  }
}
