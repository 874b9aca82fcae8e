package io.searchsync.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedefinitionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      int | INTEGER(11) COMMENT 'unsigned, as ever' | true
      int | INT UNSIGNED | false
      int | TINYINT | false
      int | INT NOT NULL AUTO_INCREMENT | false
      int | INT AS (b + 1) STORED | false
      decimal(8,2) | NUMERIC (8, 2) DEFAULT 0 | true
      decimal(8,2) | DECIMAL(8,1) | false
      varchar(20) | varchar(20) CHARACTER SET utf8 COLLATE `utf8_bin` NOT NULL | true
      varchar(20) | VARCHAR(20) CHARSET latin1 | false
      varchar(20) | VARCHAR(10) | false
      enum('a','b') | ENUM('a', 'b') | true
      enum('a','b') | ENUM('a', 'B') | false
      """)
  void keepsValuesOnlyUnderTheSameType(String columnType, String declaration, boolean keeps) {
    assertThat(
            modify(declaration).keepsValues(column(columnType, ColumnKind.TEXT, true), true, true))
        .isEqualTo(keeps);
  }

  @Test
  void notNullReplacesNullsUnlessTheSessionIsStrictOrThereCouldBeNone() {
    Redefinition notNull = modify("INT NOT NULL");

    assertThat(notNull.keepsValues(column("int", ColumnKind.INTEGER, true), false, true)).isFalse();
    assertThat(notNull.keepsValues(column("int", ColumnKind.INTEGER, false), false, false))
        .isFalse();
    assertThat(notNull.keepsValues(column("int", ColumnKind.INTEGER, false), false, true)).isTrue();
    assertThat(notNull.keepsValues(column("int", ColumnKind.INTEGER, true), true, false)).isTrue();
    assertThat(
            modify("TIMESTAMP COMMENT 'seen'")
                .keepsValues(column("timestamp", ColumnKind.TIMESTAMP, true), true, true))
        .isFalse();
  }

  private static Redefinition modify(String declaration) {
    return StatementEffect.parse(
            "ALTER TABLE t MODIFY a " + declaration + ", ADD b INT UNSIGNED", "shop")
        .columns()
        .redefined()
        .get(0);
  }

  private static Column column(String type, ColumnKind kind, boolean nullable) {
    return new Column(
        "a",
        0,
        kind,
        type,
        type,
        false,
        "utf8mb3",
        "utf8mb3_bin",
        List.of(),
        nullable,
        0,
        0,
        "",
        0);
  }
}
