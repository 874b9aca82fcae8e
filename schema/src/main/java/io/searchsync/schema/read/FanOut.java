package io.searchsync.schema.read;

import io.searchsync.schema.key.Key;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.key.RowKey;
import io.searchsync.schema.key.Rows;
import io.searchsync.schema.model.TableUse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Walks from changed rows up to the documents that draw on them. Thread-safe.
 *
 * <p>Links and cursors from before a change of a key lead nowhere. That change owes a reconcile.
 */
public final class FanOut {
  private final List<TableUse> uses;

  public FanOut(List<TableUse> uses) {
    this.uses = uses;
  }

  /**
   * One page of distinct keys of the root table, in order, ignoring the definition's {@code where}
   * and {@code limit}. The changed rows need not exist any more.
   *
   * @param links for each changed row, the key texts of the watch's link columns
   */
  public List<RowKey> keys(
      Connection connection,
      int watch,
      Collection<List<String>> links,
      @Nullable RowKey after,
      int limit)
      throws SQLException {
    Key key = uses.get(0).primaryKey();
    if (after != null && !key.fits(after)) {
      return List.of();
    }
    return find(
        connection,
        watch,
        links,
        " AND "
            + key.within(new KeyRange(after, null))
            + " ORDER BY "
            + key.list()
            + " LIMIT "
            + limit);
  }

  /** As {@link #keys}, in any order, which lets MySQL stop at the limit. */
  public List<RowKey> someKeys(
      Connection connection, int watch, Collection<List<String>> links, int limit)
      throws SQLException {
    return find(connection, watch, links, " LIMIT " + limit);
  }

  private List<RowKey> find(
      Connection connection, int watch, Collection<List<String>> links, String ending)
      throws SQLException {
    if (links.isEmpty()) {
      return List.of();
    }
    TableUse root = uses.get(0);
    TableUse changed = uses.get(watch);
    StringBuilder joins = new StringBuilder();
    for (TableUse above = changed.parent;
        above != null && above.parent != null;
        above = above.parent) {
      joins.insert(0, above.joinClause());
    }
    Key key = root.primaryKey();
    Key matched = changed.parent == null ? key : changed.parentKey();
    String where = changed.join.parentsOf(matched, links);
    return Rows.keys(
        connection, key, !joins.isEmpty(), root.from() + joins + " WHERE " + where + ending);
  }
}
