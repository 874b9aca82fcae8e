package io.searchsync.schema.read;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.Identity;
import io.searchsync.schema.key.Key;
import io.searchsync.schema.key.KeyCells;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.key.SelectList;
import io.searchsync.schema.model.Field;
import io.searchsync.schema.model.TableUse;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The query that reads a batch's root rows. */
public final class RootQuery {
  public final Field.Branch branch;
  public final Key key;
  final KeyCells keyCells;
  final @Nullable KeyCells routing;
  public final RowLayout layout;
  public final Identity identity;

  /** The table, held to its primary key: any other index would make each page sort all matches. */
  final String from;

  private final String head;

  public RootQuery(
      Field.Branch branch, @Nullable Column routingColumn, ReadOptions options, Dialect dialect) {
    this.branch = branch;
    TableUse use = branch.use();
    key = use.primaryKey();
    SelectList selection = new SelectList();
    keyCells = selection.add(key);
    routing = routingColumn == null ? null : selection.add(use.key(List.of(routingColumn)));
    layout = new RowLayout(branch, selection, options, dialect);
    identity = new Identity(key.columns());
    from = use.from() + " FORCE INDEX (PRIMARY)";
    head =
        "SELECT "
            + selection.sql()
            + " FROM "
            + from
            + " WHERE "
            + (use.where == null ? "" : use.where + " AND ");
  }

  public String byIds(Collection<DocumentId> ids) {
    return head + among(ids);
  }

  String among(Collection<DocumentId> ids) {
    return key.among(ids.stream().map(id -> identity.keyOf(id).text()).toList());
  }

  public String range(KeyRange range, int limit) {
    return head + key.within(range) + page(limit);
  }

  String page(int limit) {
    return " ORDER BY " + key.list() + " LIMIT " + limit;
  }
}
