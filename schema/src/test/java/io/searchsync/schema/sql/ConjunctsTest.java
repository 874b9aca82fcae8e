package io.searchsync.schema.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConjunctsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      a = 1 AND 'x' = b; a is 1, b is x
      (a = -07 && (b = TRUE)) AND c > 1; a is -7, b is 1, other
      a = 1 AND b = 2 OR c = 3; other
      a = 1 AND (b = 2 OR c = 3); a is 1, other
      a BETWEEN 1 AND b = 2 AND c = 3; other, c is 3
      NOT a = 1 AND b = 1.5; other, other
      CASE WHEN a = 1 AND b = 2 THEN 1 END; other
      a = 1 + 1 AND a = b; other, other
      """)
  void onlyWhatEveryRowMustPassIsTakenApart(String where, String parts) throws InvalidSqlException {
    assertThat(
            Conjuncts.of(SqlExpression.parse(where)).stream()
                .map(
                    part ->
                        Conjuncts.equality(part)
                            .map(equality -> part.names().get(0) + " is " + equality.value())
                            .orElse("other"))
                .collect(joining(", ")))
        .isEqualTo(parts);
  }
}
