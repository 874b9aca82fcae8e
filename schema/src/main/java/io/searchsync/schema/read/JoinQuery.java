package io.searchsync.schema.read;

import static java.util.Objects.requireNonNull;

import io.searchsync.schema.key.KeyCells;
import io.searchsync.schema.key.Rows;
import io.searchsync.schema.key.SelectList;
import io.searchsync.schema.model.JoinedRows;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statement that reads joined rows for many parents at once. */
final class JoinQuery {
  private final Matching matching;
  private final KeyCells matchCells;
  private final String select;
  private final String conditions;
  private final String ending;

  /**
   * @param selection gets the cells that tell each row's parent
   * @param conditions each followed by AND
   * @param ranked whether MySQL is to apply the limit. Otherwise all rows come, and {@link
   *     BatchRead} passes over those beyond it.
   */
  JoinQuery(
      Matching matching, JoinedRows rows, SelectList selection, String conditions, boolean ranked) {
    this.matching = matching;
    this.conditions = rows.joins() + " WHERE " + conditions;
    matchCells = selection.add(matching.match());
    String match = matching.match().list();
    List<String> order = rows.order(matching.position());
    if (ranked && rows.limit() != null) {
      select =
          "SELECT * FROM (SELECT "
              + selection.namedSql()
              + ", ROW_NUMBER() OVER (PARTITION BY "
              + match
              + " ORDER BY "
              + JoinedRows.sql(order.stream())
              + ") AS n";
      ending = ") ranked WHERE n <= " + rows.limit() + " ORDER BY n";
    } else {
      select = "SELECT " + selection.sql();
      ending =
          rows.form().isAggregate()
              ? " GROUP BY " + match
              : order.isEmpty()
                  ? ""
                  : " ORDER BY "
                      + JoinedRows.sql(Stream.concat(matching.match().each(), order.stream()));
    }
  }

  /**
   * @param parents their keys, or null for a placeholder
   */
  String sql(@Nullable List<String> parents) {
    return select
        + " FROM "
        + matching.from(parents)
        + conditions
        + matching.among(parents)
        + ending;
  }

  /** Hands over each row with its parent's key. */
  void each(Connection connection, List<String> parents, BiConsumer<String, byte[][]> rows)
      throws SQLException {
    if (parents.isEmpty()) {
      return;
    }
    Rows.each(
        connection,
        sql(parents),
        new Consumer<>() {
          /**
           * The first row of the parent that the last one had. A parent's rows mostly come
           * together.
           */
          private byte @Nullable [][] first;

          private String parent = "";

          @Override
          public void accept(byte[][] row) {
            if (first == null || !matchCells.isSame(row, first)) {
              first = row.clone();
              parent = matching.parent(requireNonNull(matchCells.spelled(row)), parents);
            }
            rows.accept(parent, row);
          }
        });
  }
}
