package io.searchsync.schema.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.schema.definition.Reference;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class VocabularyTest {
  @Test
  void referenceListsExactlyTheAllowedFunctions() throws IOException {
    String text = Reference.text();
    String table =
        text.substring(text.indexOf("| Choice and casts"), text.indexOf("`UNIX_TIMESTAMP` needs"));

    assertThat(
            table
                .strip()
                .lines()
                .flatMap(row -> Stream.of(row.split("\\|", -1)[2].strip().split(", ", -1))))
        .containsExactlyInAnyOrderElementsOf(Vocabulary.FUNCTIONS);
  }

  @Test
  void everyAllowedFunctionPassesTheGrammar() {
    Map<String, String> special =
        Map.of(
            "CAST",
            "a AS CHAR",
            "CONVERT",
            "a, CHAR",
            "EXTRACT",
            "DAY FROM a",
            "TIMESTAMPADD",
            "DAY, a, b",
            "TIMESTAMPDIFF",
            "DAY, a, b",
            "JSON_OBJECT",
            "'k', a",
            "JSON_VALUE",
            "a, '$.k'",
            "TRIM",
            "a");

    assertThat(Vocabulary.FUNCTIONS)
        .allSatisfy(
            function ->
                assertThat(
                        SqlExpression.parse(
                                function + "(" + special.getOrDefault(function, "a, b") + ")")
                            .names())
                    .contains("a"));
  }
}
