package io.searchsync.schema.key;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Runs a query and streams its rows as the bytes that MySQL sent, one row in memory at a time. */
public final class Rows {
  private Rows() {}

  /** The consumer gets the same array each time, with null for NULL. */
  public static void each(Connection connection, String sql, Consumer<byte[][]> consumer)
      throws SQLException {
    try (Statement statement =
        connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY)) {
      statement.setEscapeProcessing(false);
      statement.setFetchSize(Integer.MIN_VALUE);
      try (ResultSet result = statement.executeQuery(sql)) {
        byte[][] row = new byte[result.getMetaData().getColumnCount()][];
        while (result.next()) {
          for (int i = 0; i < row.length; i++) {
            row[i] = result.getBytes(i + 1);
          }
          consumer.accept(row);
        }
      }
    }
  }

  /** The keys that a query gives, from its FROM clause on. */
  public static List<RowKey> keys(Connection connection, Key key, String from) throws SQLException {
    SelectList selection = new SelectList();
    KeyCells cells = selection.add(key);
    List<RowKey> keys = new ArrayList<>();
    each(
        connection,
        "SELECT " + selection.sql() + " FROM " + from,
        row -> keys.add(new RowKey(requireNonNull(cells.spelled(row)))));
    return keys;
  }
}
