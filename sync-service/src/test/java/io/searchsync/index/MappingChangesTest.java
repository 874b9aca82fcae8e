package io.searchsync.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.base.Json;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class MappingChangesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # in the cluster | derived | difference
          a: {type: integer} | a: {type: integer} |
          a: {type: integer} | a: {type: double} | a.type is integer and should be double
          a: {type: text} | a: {type: text, index: true} |
          a: {type: text, fields: {raw: {type: keyword}}} | a: {type: text} |
          a: {type: text} | a: {type: text, fields: {keyword: {}}} | a.fields is absent and should be {"keyword":{}}
          a: {properties: {b: {type: long}}} | a: {type: object, properties: {b: {type: long}}} |
          a: {properties: {b: {type: long}}} | a: {properties: {b: {type: date}}} | a.b.type is long and should be date
          a: {properties: {b: {type: long}}} | a.b: {type: long} |
          a: {properties: {b: {type: long}}} | a.b: {type: date} | a.b.type is long and should be date
          a: {type: long}, theirs: {type: long} | a: {type: long} |
          """)
  void whatTheClusterRewordsIsNoDifference(
      String inCluster, String derived, @Nullable String difference) {
    String built = MappingChanges.asBuilt(mappings(inCluster), mappings(derived)).toString();

    assertThat(MappingChanges.describe(MappingChanges.between(built, mappings(derived))))
        .isEqualTo(difference);
  }

  /** Or every generation with such a mapping would be built again, without end. */
  @Test
  void aMappingEqualsItsOwnText() {
    ObjectNode derived = Json.object().put("dims", 3L).put("boost", 0.1f);

    assertThat(MappingChanges.between(derived.toString(), derived)).isEmpty();
  }

  private static ObjectNode mappings(String fields) {
    return Json.object(("{properties: {" + fields + "}}").replaceAll("[\\w.]+", "\"$0\""));
  }
}
