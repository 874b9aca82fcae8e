package io.searchsync.schema.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.searchsync.schema.key.Key;
import io.searchsync.schema.key.KeyCells;
import io.searchsync.schema.key.SelectList;
import io.searchsync.schema.model.Field;
import io.searchsync.schema.model.TableUse;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * The one query that reads a node's rows for a whole batch.
 *
 * <p>Where equal values are spelled alike, rows are asked for by their join values. Otherwise the
 * query joins the parent's table and asks by its primary key, so that MySQL decides what matches.
 */
public final class NodeQuery {
  private final Field.Branch branch;
  private final Key parentKey;
  private final Key match;
  private final KeyCells matchCells;
  private final RowLayout layout;
  private final String head;
  private final String tail;

  NodeQuery(Field.Branch branch, ReadOptions options, Dialect dialect) {
    this.branch = branch;
    TableUse first = branch.uses().get(0);
    TableUse parent = requireNonNull(first.parent);
    boolean exact = first.join.isExact();
    parentKey = exact ? first.parentKey() : parent.primaryKey();
    match = exact ? first.key(first.join.own()) : parentKey;
    SelectList selection = new SelectList();
    matchCells = selection.add(match);
    layout = new RowLayout(branch, selection, options, dialect);

    String from =
        " FROM "
            + (exact ? first.from() : parent.from() + first.joinClause())
            + branch.uses().stream().skip(1).map(TableUse::joinClause).collect(joining())
            + " WHERE "
            + branch.uses().stream()
                .filter(use -> use.where != null)
                .map(use -> use.where + " AND ")
                .collect(joining());
    // Without window functions all rows come, and BatchRead passes over those beyond the limit.
    if (branch.limit() != null && dialect.ranksRows()) {
      head =
          "SELECT * FROM (SELECT "
              + selection.namedSql()
              + ", ROW_NUMBER() OVER (PARTITION BY "
              + match.list()
              + " ORDER BY "
              + branch.order()
              + ") AS n"
              + from;
      tail = ") ranked WHERE n <= " + branch.limit() + " ORDER BY n";
    } else {
      head = "SELECT " + selection.sql() + from;
      tail =
          first.aggregated
              ? " GROUP BY " + match.list()
              : branch.order().isEmpty() ? "" : " ORDER BY " + match.list() + ", " + branch.order();
    }
  }

  public Field.Branch branch() {
    return branch;
  }

  public RowLayout layout() {
    return layout;
  }

  /** The parent's columns whose values this query is asked for. */
  Key parentKey() {
    return parentKey;
  }

  public String sql(Collection<String> parentKeys) {
    return head + match.among(parentKeys) + tail;
  }

  /** The statement with a placeholder for the parents' values. */
  String outline() {
    return head + "(" + match.list() + ") IN (...)" + tail;
  }

  /** The parent key that a row belongs to. */
  @Nullable String parentOf(byte[][] row) {
    return matchCells.spelled(row);
  }
}
