package io.searchsync.schema.model;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.definition.Source;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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

  /** The parent's column, then the table's own. */
  private record Pair(Column parent, Column own) {
    Pair reversed() {
      return new Pair(/* parent= */ own, /* own= */ parent);
    }
  }

  /** Which foreign keys may stand in for a missing {@code join}. */
  enum Direction {
    TO_ONE,
    TO_MANY,
    FROM_LINK
  }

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
  @Nullable Join bind(TableUse parent, Table table, Source source, Direction direction)
      throws SQLException {
    List<Pair> pairs =
        source.join().isEmpty()
            ? infer(parent, table, source.place(), direction)
            : written(parent.table, table, source);
    if (pairs == null) {
      return null;
    }
    // In the order of the parent's key, the values of a link spell the parent's id.
    List<Pair> sorted =
        pairs.stream()
            .sorted(
                Comparator.comparingInt(
                        (Pair pair) -> parent.table.primaryKey().indexOf(pair.parent()))
                    .thenComparing(pair -> pair.parent().name()))
            .toList();
    Set<Column> ownCollation = new HashSet<>();
    for (Pair pair : sorted) {
      String collation = pair.own().collation();
      if (collation != null
          && pair.parent().collation() != null
          && !collation.equals(pair.parent().collation())) {
        String from = parent.table.name().quoted() + " p, " + table.name().quoted() + " c";
        String a = "p." + Sql.quote(pair.parent().name());
        String b = "c." + Sql.quote(pair.own().name());
        if (!probe.accepts(a + " = " + b, from)) {
          problems.add(source.place(), incomparable(parent.table, table, pair));
          return null;
        }
        if (probe.collation(a, b, from).equals(collation)) {
          ownCollation.add(pair.own());
        }
      }
    }
    return new Join(
        sorted.stream().map(Pair::parent).toList(),
        sorted.stream().map(Pair::own).toList(),
        ownCollation);
  }

  /** The cure never narrows a character set, which could lose text. */
  private String incomparable(Table parent, Table table, Pair pair) throws SQLException {
    boolean changeParent =
        "utf8mb4".equals(pair.own().charset()) && !"utf8mb4".equals(pair.parent().charset());
    Table changed = changeParent ? parent : table;
    Pair from = changeParent ? pair.reversed() : pair;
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

  private @Nullable List<Pair> written(Table parent, Table table, Source source) {
    List<Pair> pairs = new ArrayList<>();
    for (Source.JoinPair pair : source.join()) {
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
        pairs.add(new Pair(a, b));
      } else {
        problems.add(
            pair.place(),
            "'%s' is %s and '%s' is %s, so they cannot be joined. Join on a generated column of the same type."
                .formatted(a.name(), a.dataType(), b.name(), b.dataType()));
      }
    }
    return pairs.size() == source.join().size() ? pairs : null;
  }

  private @Nullable List<Pair> infer(
      TableUse parent, Table table, String place, Direction direction) {
    List<List<Pair>> up = candidates(parent.table, table);
    List<List<Pair>> down =
        candidates(table, parent.table).stream()
            .map(key -> key.stream().map(Pair::reversed).toList())
            .toList();
    Stream<List<Pair>> fitting =
        switch (direction) {
          case TO_MANY -> (down.isEmpty() ? up : down).stream();
          case TO_ONE ->
              Stream.concat(
                  up.stream(),
                  down.stream()
                      .filter(key -> table.isUnique(key.stream().map(Pair::own).toList())));
          // The key that joins the link table to its own parent would only lead back.
          case FROM_LINK ->
              up.stream()
                  .filter(
                      key ->
                          !Set.copyOf(parent.join.own())
                              .equals(key.stream().map(Pair::parent).collect(Collectors.toSet())));
        };
    List<List<Pair>> keys = fitting.distinct().toList();
    if (keys.size() == 1) {
      return keys.get(0);
    }
    String tables = parent.table.name() + " to " + table.name();
    if (!keys.isEmpty()) {
      problems.add(
          place,
          "Several foreign keys join "
              + tables
              + ". Add one of: "
              + keys.stream().map(JoinBinder::asYaml).collect(joining(" or "))
              + ".");
    } else if (direction == Direction.TO_ONE && !down.isEmpty()) {
      problems.add(
          place,
          "Several rows of "
              + table.name()
              + " may refer to one of "
              + parent.table.name()
              + ". Use `many`.");
    } else {
      problems.add(
          place,
          "No foreign key joins "
              + tables
              + ". Add `join: {parent's column: this table's column}`.");
    }
    return null;
  }

  /** The foreign keys of one table to another, as pairs of the first's column and the second's. */
  private static List<List<Pair>> candidates(Table from, Table to) {
    return from.foreignKeys().stream()
        .filter(
            key ->
                key.parent().equals(to.name())
                    && key.referenced().stream().allMatch(name -> to.column(name).isPresent()))
        .map(
            key ->
                IntStream.range(0, key.columns().size())
                    .mapToObj(
                        i ->
                            new Pair(
                                key.columns().get(i),
                                to.column(key.referenced().get(i)).orElseThrow()))
                    .toList())
        .toList();
  }

  private static String asYaml(List<Pair> key) {
    return key.stream()
        .map(pair -> pair.parent().name() + ": " + pair.own().name())
        .collect(joining(", ", "`join: {", "}`"));
  }
}
