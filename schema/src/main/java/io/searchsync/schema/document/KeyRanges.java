package io.searchsync.schema.document;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts the root table into ranges of its primary key. Thread-safe. */
public final class KeyRanges {
  private static final int COUNTED_ROWS = 10_000;

  private final RootQuery query;

  KeyRanges(RootQuery query) {
    this.query = query;
  }

  /**
   * The id of the row that many after the given id, or after the start; null if there are fewer.
   */
  public @Nullable String boundary(Connection connection, @Nullable String after, int rows)
      throws SQLException {
    List<String> ids =
        Rows.ids(
            connection,
            query.key,
            false,
            query.from
                + " WHERE "
                + query.key.within(new KeyRange(after, null))
                + query.page(1)
                + " OFFSET "
                + (rows - 1));
    return ids.isEmpty() ? null : ids.get(0);
  }

  /**
   * The number of rows: exact for a small table, else the optimizer's guess, which is never cached.
   */
  public long estimate(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      ResultSet count =
          statement.executeQuery(
              "SELECT COUNT(*) FROM (SELECT 1 FROM "
                  + query.from
                  + " LIMIT "
                  + COUNTED_ROWS
                  + ") head");
      count.next();
      if (count.getLong(1) < COUNTED_ROWS) {
        return count.getLong(1);
      }
      ResultSet plan =
          statement.executeQuery(
              "EXPLAIN /*!80000 FORMAT=TRADITIONAL */ SELECT 1 FROM " + query.from);
      plan.next();
      return Math.max(COUNTED_ROWS, plan.getLong("rows"));
    }
  }

  /** The keys whose slots are in the range. The extremes of {@code long} mean unbounded. */
  public KeyRange ofSlots(long fromInclusive, long toExclusive) {
    if (!query.orderedSlots) {
      throw new IllegalStateException("Only a single integer key has ordered slots.");
    }
    return Slots.keys(fromInclusive, toExclusive);
  }
}
