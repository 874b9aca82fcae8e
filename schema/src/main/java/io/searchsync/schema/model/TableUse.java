package io.searchsync.schema.model;

import static java.util.Objects.requireNonNull;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.key.Key;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One use of a table, joined to the use above it. It is filled in while binding, and fixed after.
 */
public final class TableUse {
  private static final Pattern QUOTED_NAME = Pattern.compile("`((?:[^`]|``)++)`");

  /** The columns of a foreign key whose values a document carries as a term. */
  public record Reference(int number, List<Column> types, List<String> sql) {}

  final int number;
  public final Table table;
  final String path;
  public final String place;
  public final @Nullable TableUse parent;
  public final Join join;
  public final List<Reference> references = new ArrayList<>();

  /** Columns that decide which rows are drawn on, apart from those that join them to the parent. */
  final Set<Column> selecting = new HashSet<>();

  /** Whether its rows are only summed up, so that the reader never sees them one by one. */
  public boolean aggregated;

  /** Columns that decide a document's shard. */
  final Set<Column> routing = new HashSet<>();

  public @Nullable String where;

  private final BitSet used = new BitSet();
  private final BitSet urgent = new BitSet();

  TableUse(
      int number, Table table, String path, String place, @Nullable TableUse parent, Join join) {
    this.number = number;
    this.table = table;
    this.path = path;
    this.place = place;
    this.parent = parent;
    this.join = join;
    use(join.own(), false);
    if (parent != null) {
      parent.use(join.parent(), false);
    }
  }

  String alias() {
    return "t" + number;
  }

  public String from() {
    return table.name().quoted() + " " + alias();
  }

  public Key key(List<Column> columns) {
    return new Key(alias(), columns);
  }

  public Key primaryKey() {
    return key(table.primaryKey());
  }

  public Key parentKey() {
    return requireNonNull(parent).key(join.parent());
  }

  /** SQL that joins this table to its parent. */
  public String joinClause() {
    return " JOIN " + from() + " ON " + join.condition(parentKey(), key(join.own()));
  }

  void use(Collection<Column> columns, boolean counter) {
    for (Column column : withBases(columns)) {
      used.set(column.position());
      if (!counter) {
        urgent.set(column.position());
      }
    }
  }

  void select(Collection<Column> columns) {
    use(columns, false);
    selecting.addAll(withBases(columns));
  }

  public void route(Column column) {
    use(List.of(column), false);
    routing.addAll(withBases(List.of(column)));
  }

  boolean usesAny(Collection<Column> columns) {
    return columns.stream().anyMatch(column -> used.get(column.position()));
  }

  /**
   * A virtual column may be missing from the binlog, so the columns that it is made of count too.
   */
  Set<Column> withBases(Collection<Column> columns) {
    Set<Column> all = new HashSet<>();
    Deque<Column> waiting = new ArrayDeque<>(columns);
    while (!waiting.isEmpty()) {
      Column column = waiting.pop();
      if (all.add(column)) {
        QUOTED_NAME
            .matcher(column.generation())
            .results()
            .forEach(
                name -> table.column(name.group(1).replace("``", "`")).ifPresent(waiting::add));
      }
    }
    return all;
  }

  public Watch watch() {
    boolean direct =
        parent == null
            || (parent.parent == null
                && join.parent().equals(parent.table.primaryKey())
                && join.isExact());
    BitSet counters = (BitSet) used.clone();
    counters.andNot(urgent);
    return new Watch(
        number,
        table,
        join.own(),
        direct,
        (BitSet) used.clone(),
        counters,
        path,
        place,
        parent == null ? -1 : parent.number,
        parent == null ? List.of() : join.parent());
  }
}
