package io.searchsync.schema.model;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.key.KeyText;
import io.searchsync.schema.sql.Conjuncts;
import io.searchsync.schema.sql.SqlExpression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a {@code where} that one column decides alone, so that MySQL can judge a value without
 * its row.
 */
public record ColumnCondition(Column column, String sql) {
  /** What the SQL calls the value. */
  static final String VALUE = "given.v";

  /** Whether a literal behaves as the column does. */
  static boolean canJudge(Column column, SqlExpression condition) {
    // A row's image may lack a generated column.
    return column.generation().isEmpty()
        && switch (column.kind()) {
          case INTEGER -> !column.columnType().contains("zerofill");
          case TEXT -> column.collation() != null && !Conjuncts.mayChooseCollation(condition);
          case ENUM ->
              column.collation() != null
                  && Conjuncts.comparesOnlyText(condition)
                  && !column.hasDoubtfulLabels();
          default -> false;
        };
  }

  /**
   * A query with one row, and a cell for each condition that is 1 if the value passes it, and else
   * 0.
   *
   * @param conditions all on one column
   * @param keyText null for NULL
   */
  public static String judging(List<ColumnCondition> conditions, @Nullable String keyText) {
    Column column = conditions.get(0).column();
    String literal = keyText == null ? "NULL" : Sql.text(keyText);
    return "SELECT %s FROM (SELECT %s AS v) given"
        .formatted(
            conditions.stream()
                .map(condition -> "(" + condition.sql() + ") IS TRUE")
                .collect(joining(", ")),
            column.kind() == ColumnKind.INTEGER
                ? "CAST(%s AS %s)".formatted(literal, column.unsigned() ? "UNSIGNED" : "SIGNED")
                : KeyText.collated(column, literal));
  }
}
