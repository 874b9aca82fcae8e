package io.searchsync.schema.model;

import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.Nearest;
import io.searchsync.schema.Problem;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.catalog.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks up what a definition names, and collects what is wrong so that all of it is told at once.
 */
public final class BindingProblems {
  private final List<Problem> problems = new ArrayList<>();
  private boolean lacksColumn;

  public void add(String place, String message) {
    problems.add(new Problem(place, message));
  }

  public void throwIfAny() {
    if (!problems.isEmpty()) {
      throw toException();
    }
  }

  InvalidDefinitionException toException() {
    return new InvalidDefinitionException(
        problems.stream()
            .distinct()
            .sorted(
                Comparator.comparingInt((Problem p) -> p.place().length())
                    .thenComparing(Problem::place))
            .toList(),
        lacksColumn);
  }

  /**
   * @param others further names that may have been meant
   */
  @Nullable Column column(Table table, String name, String place, List<String> others) {
    Column column = table.column(name).orElse(null);
    if (column == null) {
      lacksColumn = true;
      add(
          place,
          "The table "
              + table.name()
              + " has no column '"
              + name
              + "'."
              + Nearest.hint(
                  name,
                  Stream.concat(table.columns().stream().map(Column::name), others.stream())
                      .toList()));
    }
    return column;
  }

  /** The binlog gives an ENUM or SET as a number, which only the catalog's labels can spell. */
  void requireKnownLabels(List<Column> columns, String place) {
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
  @Nullable Column keyColumn(Table table, String name, String place) {
    Column column = column(table, name, place, List.of());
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
