package io.searchsync.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.base.Json;
import io.searchsync.search.SearchAnalysis;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

class InPlaceRulesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      {a: {type: long}}; {field: {type: text}, extra: {type: text}}; ''
      {a: {type: text}}; {a: {type: text, search_analyzer: simple}}; ''
      {a: {properties: {b: {type: long}}}}; {a: {properties: {c: {type: long}}}}; ''
      {a: {type: text}}; {a: {type: text, copy_to: all}}; a
      {a: {type: text}}; {a: {type: text, fields: {raw: {type: keyword}}}}; a
      {a: {properties: {b: {type: long}}}}; {a: {properties: {b: {type: double}}}}; a.b
      {a: {dynamic: false}}; {a: {dynamic: false, properties: {key: {type: long}, field: {type: long}}}}; a.key
      """)
  void onlyWhatNoDocumentHoldsYetCanBeMapped(String built, String wanted, String remapped) {
    assertThat(
            String.join(
                ",",
                InPlaceRules.remapped(
                    json("{properties: " + built + "}"),
                    json("{properties: " + wanted + "}"),
                    path -> path.endsWith("field"))))
        .isEqualTo(remapped);
  }

  @Test
  void onlyAnalysisThatNoIndexingUsesCanChange() {
    var analysis =
        new SearchAnalysis(
            analysis(
                """
      filter.live.type: synonym, filter.live.updateable: true, filter.fixed.type: stop, filter.fixed.updateable: true,
      analyzer.searching.filter: [lowercase, live], analyzer.indexing.filter: [fixed], analyzer.default_search.filter: [live]"""));
    assertThat(
            Stream.of(
                    "filter.live.synonyms",
                    "filter.fixed.stopwords",
                    "analyzer.searching.tokenizer",
                    "analyzer.indexing.filter",
                    "analyzer.default_search.filter",
                    "tokenizer.live.type")
                .filter(key -> analysis.owns("index.analysis." + key)))
        .containsExactly("filter.live.synonyms", "analyzer.searching.tokenizer");
    assertThat(
            analysis.lackingIn(
                analysis(
                    "filter.live.type: synonym, filter.live.updateable: 'true', filter.live.expand: 'false', filter.gone.type: stop")))
        .isEqualTo(
            analysis("filter.live.expand: null, analyzer.searching.filter: [lowercase, live]"));
  }

  private static JsonNode analysis(String keys) {
    return json("{" + keys.replaceAll("(filter|analyzer)\\.\\w+\\.", "index.analysis.$0") + "}");
  }

  private static JsonNode json(String yaml) {
    return Json.of(new Yaml().load(yaml));
  }
}
