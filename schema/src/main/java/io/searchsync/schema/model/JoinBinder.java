package io.searchsync.schema.model;

import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.definition.Located;
import io.searchsync.schema.definition.Source;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the columns that join a table to its parent: as written, or from a foreign key. */
final class JoinBinder {
  private static final Set<ColumnKind> NUMBERS =
      Set.of(
          ColumnKind.INTEGER,
          ColumnKind.DECIMAL,
          ColumnKind.FLOAT,
          ColumnKind.DOUBLE,
          ColumnKind.YEAR,
          ColumnKind.BIT);
  private static final Set<ColumnKind> TEXTS =
      Set.of(ColumnKind.TEXT, ColumnKind.ENUM, ColumnKind.SET);
  private static final Set<ColumnKind> DATES =
      Set.of(ColumnKind.DATE, ColumnKind.DATETIME, ColumnKind.TIMESTAMP);
  private static final Set<ColumnKind> NUMBER_OR_ITS_TEXT =
      Set.of(ColumnKind.INTEGER, ColumnKind.TEXT);

  private static final Set<ColumnKind> LISTS =
      Set.of(ColumnKind.TEXT, ColumnKind.SET, ColumnKind.JSON);

  private final Catalog catalog;
  private final BindingProblems problems;
  private final Probe probe;
  private final boolean utc;

  JoinBinder(Catalog catalog, BindingProblems problems, Probe probe, ZoneId zone) {
    this.catalog = catalog;
    this.problems = problems;
    this.probe = probe;
    this.utc = zone.normalized().equals(ZoneOffset.UTC);
  }

  /** The join, or null with a problem noted. */
  @Nullable Join bind(
      TableUse parent, Table table, Source source, ForeignKeyJoins.Direction direction)
      throws SQLException {
    if (listsIds(parent.table, source)) {
      return list(parent.table, table, source, direction);
    }
    List<ColumnPair> pairs =
        source.join().isEmpty()
            ? ForeignKeyJoins.infer(problems, parent, table, source, direction)
            : written(parent.table, table, source.join());
    return pairs == null ? null : join(parent, table, pairs, source.place());
  }

  /** Joins a row of a tree to its parent row. Null with a problem noted. */
  @Nullable Join upwards(TableUse tree, List<Source.JoinPair> parent) throws SQLException {
    Table table = tree.table;
    boolean paired = !parent.isEmpty() && !parent.get(0).own().isEmpty();
    List<List<ColumnPair>> keys =
        ForeignKeyJoins.candidates(table, table).stream()
            .filter(
                key ->
                    parent.isEmpty()
                        || key.stream()
                            .map(ColumnPair::parent)
                            .toList()
                            .contains(table.column(parent.get(0).parent()).orElse(null)))
            .toList();
    List<Column> target = parent.isEmpty() ? List.of() : pointedAt(tree, parent.get(0).parent());
    List<ColumnPair> pairs;
    if (paired) {
      pairs = written(table, table, parent);
    } else if (keys.size() == 1) {
      pairs = keys.get(0);
    } else if (target.size() == 1) {
      Source.JoinPair pointer = parent.get(0);
      pairs =
          written(
              table,
              table,
              List.of(
                  new Source.JoinPair(pointer.parent(), target.get(0).name(), pointer.place())));
    } else {
      problems.add(
          tree.place,
          "Nothing says how a row of "
              + table.name()
              + " finds its parent. Add `parent: {this row's column: its parent's column}`.");
      return null;
    }
    return pairs == null ? null : join(tree, table, pairs, tree.place);
  }

  /**
   * What a column that points at the parent holds: what the tree is joined by, if that is of its
   * kind.
   */
  private static List<Column> pointedAt(TableUse tree, String pointer) {
    List<Column> joined = tree.join.own();
    return joined.size() == 1
            && tree.table
                .column(pointer)
                .filter(
                    column ->
                        column.kind() == joined.get(0).kind() && !column.equals(joined.get(0)))
                .isPresent()
        ? joined
        : tree.table.rowKey();
  }

  private static boolean listsIds(Table parent, Source source) {
    return source.split() != null
        || source.join().stream()
            .flatMap(pair -> parent.column(pair.parent()).stream())
            .anyMatch(column -> column.kind() == ColumnKind.JSON);
  }

  private @Nullable Join list(
      Table parent, Table table, Source source, ForeignKeyJoins.Direction direction) {
    if (source.join().size() != 1 || direction == ForeignKeyJoins.Direction.FROM_LINK) {
      problems.add(
          source.place(),
          direction == ForeignKeyJoins.Direction.FROM_LINK
              ? "A link table's column cannot list ids. Join that table as a field of its own, and put this one among its `fields`."
              : "A list of ids needs a `join` of just that column, as in `join: {tag_ids: id}`. Put other conditions in `where`.");
      return null;
    }
    Source.JoinPair pair = source.join().get(0);
    Column list = problems.column(parent, pair.parent(), pair.place(), List.of());
    Column id = problems.keyColumn(table, pair.own(), pair.place());
    if (list == null || id == null) {
      return null;
    }
    if (!LISTS.contains(list.kind()) || !NUMBER_OR_ITS_TEXT.contains(id.kind())) {
      problems.add(
          pair.place(),
          "'%s' is %s and '%s' is %s. A list must be text, a SET or JSON, and its ids integers or text. Join on a generated column of such a type."
              .formatted(list.name(), list.dataType(), id.name(), id.dataType()));
      return null;
    }
    Located<String> split = list.kind() == ColumnKind.JSON ? null : source.split();
    return new Join(
        List.of(list),
        List.of(id),
        Set.of(),
        new IdList(split == null ? null : split.value(), id.kind() == ColumnKind.INTEGER));
  }

  private @Nullable Join join(TableUse parent, Table table, List<ColumnPair> pairs, String place)
      throws SQLException {
    List<Column> key = parent.parent == null ? parent.join.own() : parent.table.primaryKey();
    // In the order of the parent's key, the values of a link spell the parent's id.
    List<ColumnPair> sorted =
        pairs.stream()
            .sorted(
                Comparator.comparingInt((ColumnPair pair) -> key.indexOf(pair.parent()))
                    .thenComparing(pair -> pair.parent().name()))
            .toList();
    Set<Column> ownCollation = new HashSet<>();
    for (ColumnPair pair : sorted) {
      String collation = pair.own().collation();
      if (collation != null
          && pair.parent().collation() != null
          && !collation.equals(pair.parent().collation())) {
        String from = parent.table.name().quoted() + " p, " + table.name().quoted() + " c";
        String a = "p." + Sql.quote(pair.parent().name());
        String b = "c." + Sql.quote(pair.own().name());
        if (!probe.accepts(a + " = " + b, from)) {
          problems.add(place, incomparable(parent.table, table, pair));
          return null;
        }
        if (probe.collation(a, b, from).equals(collation)) {
          ownCollation.add(pair.own());
        }
      }
    }
    return new Join(
        sorted.stream().map(ColumnPair::parent).toList(),
        sorted.stream().map(ColumnPair::own).toList(),
        ownCollation,
        null);
  }

  /** The cure never narrows a character set, which could lose text. */
  private String incomparable(Table parent, Table table, ColumnPair pair) throws SQLException {
    boolean changeParent =
        "utf8mb4".equals(pair.own().charset()) && !"utf8mb4".equals(pair.parent().charset());
    Table changed = changeParent ? parent : table;
    ColumnPair from = changeParent ? pair.reversed() : pair;
    return "%s.%s has the collation %s and %s.%s has %s, and MySQL cannot compare the two. Give them the same one. Run: %s"
        .formatted(
            parent.name(),
            pair.parent().name(),
            pair.parent().collation(),
            table.name(),
            pair.own().name(),
            pair.own().collation(),
            changed.rebuild(
                "MODIFY " + catalog.redefinition(changed.name(), from.own(), from.parent())));
  }

  private @Nullable List<ColumnPair> written(
      Table parent, Table table, List<Source.JoinPair> join) {
    List<ColumnPair> pairs = new ArrayList<>();
    for (Source.JoinPair pair : join) {
      if (parent.column(pair.parent()).isEmpty()
          && parent.column(pair.own()).isPresent()
          && table.column(pair.parent()).isPresent()) {
        problems.add(
            pair.place(),
            "The table "
                + parent.name()
                + " has no column '"
                + pair.parent()
                + "'. The parent's column comes first: write `"
                + pair.own()
                + ": "
                + pair.parent()
                + "`.");
        continue;
      }
      Column a = problems.keyColumn(parent, pair.parent(), pair.place());
      Column b = problems.keyColumn(table, pair.own(), pair.place());
      if (a == null || b == null) {
        continue;
      }
      // A TIMESTAMP is read in UTC, and would be compared with a time on another clock.
      boolean oneClock =
          utc || (a.kind() != ColumnKind.TIMESTAMP && b.kind() != ColumnKind.TIMESTAMP);
      if (a.kind() == b.kind()
          || (oneClock
              && Stream.of(NUMBERS, TEXTS, DATES, NUMBER_OR_ITS_TEXT)
                  .anyMatch(family -> family.contains(a.kind()) && family.contains(b.kind())))) {
        pairs.add(new ColumnPair(a, b));
      } else {
        problems.add(
            pair.place(),
            "'%s' is %s and '%s' is %s, so they cannot be joined. Join on a generated column of the same type."
                .formatted(a.name(), a.dataType(), b.name(), b.dataType()));
      }
    }
    return pairs.size() == join.size() ? pairs : null;
  }
}
