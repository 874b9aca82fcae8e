package io.searchsync.schema.read;

import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.key.RowKey;
import io.searchsync.schema.key.Rows;
import io.searchsync.schema.key.Slots;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts the root table into ranges of its key. Thread-safe. */
public final class KeyRanges {

  private final RootQuery query;

  public KeyRanges(RootQuery query) {
    this.query = query;
  }

  /**
   * The key of the row that many after the given key, or after the start; null if there are fewer.
   */
  public @Nullable RowKey boundary(Connection connection, @Nullable RowKey after, int rows)
      throws SQLException {
    List<RowKey> keys =
        Rows.keys(
            connection,
            query.key,
            query.from
                + " WHERE "
                + query.key.within(new KeyRange(after, null))
                + query.page(1)
                + " OFFSET "
                + (rows - 1));
    return keys.isEmpty() ? null : keys.get(0);
  }

  /** Roughly how many rows the root table has. */
  public long estimate(Connection connection) throws SQLException {
    TableName table = query.branch.use().table.name();
    return new Catalog(connection, table.database()).estimateRows(table);
  }

  /** The keys whose slots are in the range. The extremes of {@code long} mean unbounded. */
  public KeyRange ofSlots(long fromInclusive, long toExclusive) {
    if (!query.identity.hasOrderedSlots()) {
      throw new IllegalStateException("Only a single integer key has ordered slots.");
    }
    return Slots.keys(fromInclusive, toExclusive);
  }
}
