package io.searchsync.schema.read;

import static java.util.Objects.requireNonNull;

import io.searchsync.schema.Sql;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.Identity;
import io.searchsync.schema.key.Key;
import io.searchsync.schema.key.KeyCells;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.key.Placement;
import io.searchsync.schema.key.RootRow;
import io.searchsync.schema.key.RowKey;
import io.searchsync.schema.key.Rows;
import io.searchsync.schema.key.SelectList;
import io.searchsync.schema.model.Binder;
import io.searchsync.schema.model.Field;
import io.searchsync.schema.model.TableUse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The queries that read a batch's root rows, or only find them. */
public final class RootQuery {
  public final Field.Branch branch;
  public final RowLayout layout;
  public final Identity identity;
  final Key key;
  final Key lookUp;
  final KeyCells keyCells;
  final @Nullable KeyCells routing;

  /** The table, held to the index of its key: any other would make each page sort all matches. */
  final String from;

  private final @Nullable Key routingKey;
  private final KeyCells idCells;
  private final String select;

  public RootQuery(Binder.Bound bound, ReadOptions options, Dialect dialect) {
    branch = bound.root();
    identity = bound.identity();
    TableUse use = branch.use();
    key = use.rowKey();
    lookUp = use.key(identity.lookUp());
    SelectList selection = new SelectList();
    keyCells = selection.add(key);
    idCells = selection.add(use.ownKey());
    routingKey = bound.routing() == null ? null : use.key(List.of(bound.routing()));
    routing = routingKey == null ? null : selection.add(routingKey);
    layout = new RowLayout(branch, selection, options, dialect);
    from =
        use.from()
            + " FORCE INDEX ("
            + Sql.quote(use.table.keyAmong(key.columns()).orElseThrow().name())
            + ")";
    select = "SELECT " + selection.sql() + " FROM ";
  }

  DocumentId idOf(byte[][] row) {
    return identity.idOf(requireNonNull(idCells.texts(row)));
  }

  public String byIds(Collection<DocumentId> ids) {
    return select + rowsOf(ids, branch.rows().conditions());
  }

  /**
   * SQL from the table on.
   *
   * @param conditions each followed by AND
   */
  String rowsOf(Collection<DocumentId> ids, String conditions) {
    return (lookUp.equals(key) ? from : branch.use().from()) + " WHERE " + conditions + among(ids);
  }

  String among(Collection<DocumentId> ids) {
    return lookUp.among(
        ids.stream().map(identity::keyOf).filter(Objects::nonNull).map(RowKey::text).toList());
  }

  public String range(KeyRange range, int limit) {
    return select + from + " WHERE " + branch.rows().conditions() + key.within(range) + page(limit);
  }

  String page(int limit) {
    return " ORDER BY " + key.list() + " LIMIT " + limit;
  }

  /** The root rows that a query gives, from its FROM clause on. */
  List<RootRow> find(Connection connection, boolean distinct, String tables) throws SQLException {
    SelectList selection = new SelectList();
    KeyCells keys = selection.add(key);
    KeyCells ids = selection.add(branch.use().ownKey());
    KeyCells placements =
        routingKey != null && branch.use().deletesByJoinsNeedRouting()
            ? selection.add(routingKey)
            : null;
    // With the plain columns selected too, DISTINCT can follow the index's order and stop at the
    // limit.
    String cells = distinct ? "DISTINCT " + selection.sql() + ", " + key.list() : selection.sql();
    var rows = new ArrayList<RootRow>();
    Rows.each(
        connection,
        "SELECT " + cells + " FROM " + tables,
        row ->
            rows.add(
                new RootRow(
                    new RowKey(requireNonNull(keys.spelled(row))),
                    identity.idOf(requireNonNull(ids.texts(row))),
                    placements == null ? null : Placement.of(placements.spelled(row)))));
    return rows;
  }
}
