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
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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

  /** Whether documents can depend on rows of it that the reader does not see one by one. */
  boolean unseen;

  /**
   * For the root: whether its {@code where} names a join, so that other tables decide which rows
   * have documents.
   */
  public boolean filteredByJoins;

  /**
   * For the table of a tree: the use that stands for the rows above. It joins a row to its parent.
   */
  public @Nullable TableUse above;

  /** The query that it shares with its siblings, if there is one. */
  public Pivot.@Nullable Share share;

  /** What an expression can name, besides columns. */
  final RowNames names = new RowNames();

  /** The parts of {@link #where} that a row must all pass. */
  final List<ConditionBinder.Conjunct> conjuncts = new ArrayList<>();

  final List<ColumnCondition> conditions = new ArrayList<>();

  /** Columns that decide a document's shard. */
  final Set<Column> routing = new HashSet<>();

  public @Nullable String where;

  private boolean sortedByKey;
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

  /**
   * Siblings share it, since no query holds two of them side by side. Their equal expressions then
   * read alike.
   */
  String alias() {
    return "t" + Stream.iterate(parent, Objects::nonNull, use -> use.parent).count();
  }

  public String from() {
    return table.name().quoted() + " " + alias();
  }

  public Key key(List<Column> columns) {
    return new Key(alias(), columns);
  }

  public Key rowKey() {
    return key(table.rowKey());
  }

  public Key ownKey() {
    return key(join.own());
  }

  public Key parentKey() {
    return requireNonNull(parent).key(join.parent());
  }

  String joinCondition() {
    return join.condition(parentKey(), ownKey());
  }

  /** SQL that joins this table to its parent. */
  public String joinClause() {
    return " JOIN " + from() + " ON " + joinCondition();
  }

  /** Whether it is another use's {@link #above}. */
  boolean isAbove() {
    return parent != null && equals(parent.above);
  }

  /**
   * Whether a parent joins one row at most by these columns, given the constants in {@link #where}.
   */
  boolean isUniqueBy(List<Column> columns) {
    return table.isUnique(
        Stream.concat(
                columns.stream(),
                conjuncts.stream().flatMap(part -> Stream.ofNullable(part.fixed())))
            .toList());
  }

  List<Column> usedColumns() {
    return used.stream().mapToObj(table.columns()::get).toList();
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

  void sortByKey() {
    use(table.rowKey(), false);
    sortedByKey = true;
  }

  /** The key that orders its rows, unless that is the primary key, or for the root the id. */
  List<Column> unusualKey() {
    return sortedByKey && !table.rowKey().equals(parent == null ? join.own() : table.primaryKey())
        ? table.rowKey()
        : List.of();
  }

  void route(Column column) {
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
    // A routed document that a joined row takes out can only be deleted by way of its own row.
    boolean direct =
        parent == null
            || (parent.parent == null
                && join.parent().equals(parent.join.own())
                && join.isExact()
                && !parent.deletesByJoinsNeedRouting());
    TableUse rows = isAbove() ? requireNonNull(parent) : this;
    BitSet counters = (BitSet) rows.used.clone();
    counters.andNot(rows.urgent);
    return new Watch(
        number,
        table,
        join.own(),
        direct,
        (BitSet) rows.used.clone(),
        counters,
        List.copyOf(rows.conditions),
        path,
        place,
        parent == null ? -1 : parent.number,
        parent == null ? List.of() : join.parent(),
        join.list() != null);
  }

  public boolean deletesByJoinsNeedRouting() {
    return filteredByJoins && !routing.isEmpty();
  }
}
