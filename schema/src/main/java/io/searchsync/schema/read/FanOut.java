package io.searchsync.schema.read;

import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.Key;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.key.RootRow;
import io.searchsync.schema.key.RowKey;
import io.searchsync.schema.key.Rows;
import io.searchsync.schema.model.TableUse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Walks from changed rows up to the documents that draw on them, ignoring the definition's {@code
 * where} and {@code limit}. The changed rows need not exist any more. Thread-safe.
 *
 * <p>Links and cursors from before a change of a key or of the definition lead anywhere or nowhere.
 * That change owes a reconcile.
 */
public final class FanOut {
  /** The most that one call should be given. */
  public static final int LINKS_PER_QUERY = 500;

  /** Beyond this, a change is taken to reach the whole tree. */
  private static final int LARGEST_SUBTREE = 50_000;

  private final List<TableUse> uses;
  private final RootQuery root;

  public FanOut(List<TableUse> uses, RootQuery root) {
    this.uses = uses;
    this.root = root;
  }

  /**
   * One page of distinct root rows, in order.
   *
   * @param links for each changed row, the key texts of the watch's link columns
   */
  public List<RootRow> page(
      Connection connection,
      int watch,
      Collection<List<String>> links,
      @Nullable RowKey after,
      int limit)
      throws SQLException {
    if (after != null && !root.key.fits(after)) {
      return List.of();
    }
    return find(
        connection,
        watch,
        links,
        " AND " + root.key.within(new KeyRange(after, null)) + root.page(limit));
  }

  /** As {@link #page}, in any order, which lets MySQL stop at the limit. */
  public List<RootRow> some(
      Connection connection, int watch, Collection<List<String>> links, int limit)
      throws SQLException {
    return find(connection, watch, links, " LIMIT " + limit);
  }

  /** Only the rows of these documents. */
  public List<RootRow> among(
      Connection connection, int watch, Collection<List<String>> links, Collection<DocumentId> ids)
      throws SQLException {
    return find(connection, watch, links, " AND " + root.among(ids));
  }

  private List<RootRow> find(
      Connection connection, int watch, Collection<List<String>> links, String ending)
      throws SQLException {
    if (links.isEmpty() || watch >= uses.size()) {
      return List.of();
    }
    TableUse changed = uses.get(watch);
    TableUse use = Objects.requireNonNullElse(changed.parent, changed);
    String where = changed.join.parentsOf(use.key(changed.join.parent()), links);
    String joins = "";
    for (; use.parent != null; use = use.parent) {
      Tree tree = Tree.of(use);
      if (tree != null) {
        where = subtrees(connection, tree, joins + " WHERE " + where);
        joins = "";
      }
      if (use.join.list() == null) {
        joins = use.joinClause() + joins;
      } else {
        where = listing(connection, use, joins + " WHERE " + where);
        joins = "";
      }
    }
    return root.find(connection, !joins.isEmpty(), use.from() + joins + " WHERE " + where + ending);
  }

  /**
   * SQL that is true for the parents whose lists name some rows. A join would try each row on each
   * list.
   *
   * @param rows SQL that finds them, from after the table on
   */
  private static String listing(Connection connection, TableUse use, String rows)
      throws SQLException {
    List<RowKey> ids =
        Rows.keys(
            connection,
            use.ownKey(),
            use.from()
                + rows
                + " AND "
                + use.ownKey().list()
                + " IS NOT NULL LIMIT "
                + (LINKS_PER_QUERY + 1));
    return ids.size() > LINKS_PER_QUERY
        ? "TRUE"
        : use.join.parentsOf(use.parentKey(), ids.stream().map(id -> List.of(id.text())).toList());
  }

  /**
   * SQL that is true for some rows of a tree, and for all below them.
   *
   * @param tops SQL that finds those rows, from after the table on
   */
  private static String subtrees(Connection connection, Tree tree, String tops)
      throws SQLException {
    Key key = tree.use().rowKey();
    String limit = " LIMIT " + (LARGEST_SUBTREE + 1);
    var all = new HashSet<String>();
    List<RowKey> level = Rows.keys(connection, key, tree.use().from() + tops + limit);
    for (int depth = 0; ; depth++) {
      List<String> added =
          level.stream().map(RowKey::text).filter(text -> !all.contains(text)).toList();
      all.addAll(added);
      if (Math.max(level.size(), all.size()) > LARGEST_SUBTREE) {
        return "TRUE";
      }
      if (added.isEmpty() || depth == Tree.DEEPEST) {
        return key.among(all);
      }
      level =
          Rows.keys(
              connection,
              tree.childKey(),
              tree.withChildren() + " WHERE " + key.among(added) + limit);
    }
  }
}
