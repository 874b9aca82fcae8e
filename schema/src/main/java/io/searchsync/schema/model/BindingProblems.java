package io.searchsync.schema.model;

import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.Nearest;
import io.searchsync.schema.Problem;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.sql.SqlExpression;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Looks up what a definition names, and collects what is wrong so that all of it is told at once.
 */
public final class BindingProblems {
  private final List<Problem> problems = new ArrayList<>();

  public void add(String place, String message) {
    problems.add(new Problem(place, message));
  }

  public void throwIfAny() {
    if (!problems.isEmpty()) {
      throw new InvalidDefinitionException(
          problems.stream()
              .distinct()
              .sorted(
                  Comparator.comparingInt((Problem p) -> p.place().length())
                      .thenComparing(Problem::place))
              .toList());
    }
  }

  @Nullable Column column(Table table, String name, String place) {
    Column column = table.column(name).orElse(null);
    if (column == null) {
      add(
          place,
          "The table "
              + table.name()
              + " has no column '"
              + name
              + "'."
              + Nearest.hint(name, table.columns().stream().map(Column::name).toList()));
    }
    return column;
  }

  /** The expression's columns, or null if one is missing. */
  public @Nullable List<Column> columns(Table table, SqlExpression expression, String place) {
    List<Column> columns = new ArrayList<>();
    for (String name : expression.columns()) {
      Column column = column(table, name, place);
      if (column != null) {
        columns.add(column);
      }
    }
    return columns.size() == expression.columns().size() ? columns : null;
  }

  /** The binlog gives an ENUM or SET as a number, which only the catalog's labels can spell. */
  public void requireKnownLabels(List<Column> columns, String place) {
    for (Column column : columns) {
      if (column.hasDoubtfulLabels()) {
        add(
            place,
            "'"
                + column.name()
                + "' has a label with '?' or an emoji, which MySQL's catalog cannot tell apart, so it cannot be a key, join or routing column. Rename the label, or make the column a VARCHAR.");
      }
    }
  }

  /** A column whose values have a key text. */
  public @Nullable Column keyColumn(Table table, String name, String place) {
    Column column = column(table, name, place);
    if (column != null
        && (column.kind() == ColumnKind.JSON || column.kind() == ColumnKind.GEOMETRY)) {
      add(
          place,
          "The "
              + column.kind()
              + " column '"
              + name
              + "' cannot join or route. Use a generated column that extracts the value.");
      return null;
    }
    return column;
  }
}
