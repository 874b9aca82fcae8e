package io.searchsync.schema.model;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.definition.Source;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the columns of a join that the definition leaves out. */
final class ForeignKeyJoins {
  /** Which foreign keys may stand in for a missing {@code join}. */
  enum Direction {
    TO_ONE,
    TO_MANY,
    FROM_LINK
  }

  private ForeignKeyJoins() {}

  /** Null with a problem noted. */
  static @Nullable List<ColumnPair> infer(
      BindingProblems problems, TableUse parent, Table table, Source source, Direction direction) {
    String place = source.place();
    List<List<ColumnPair>> up = candidates(parent.table, table);
    List<List<ColumnPair>> down =
        candidates(table, parent.table).stream()
            .map(key -> key.stream().map(ColumnPair::reversed).toList())
            .toList();
    Stream<List<ColumnPair>> fitting =
        switch (direction) {
          case TO_MANY -> (down.isEmpty() ? up : down).stream();
          case TO_ONE ->
              Stream.concat(
                  up.stream(),
                  down.stream()
                      .filter(key -> table.isUnique(key.stream().map(ColumnPair::own).toList())));
          // The key that joins the link table to its own parent would only lead back.
          case FROM_LINK ->
              up.stream()
                  .filter(
                      key ->
                          !Set.copyOf(parent.join.own())
                              .equals(
                                  key.stream()
                                      .map(ColumnPair::parent)
                                      .collect(Collectors.toSet())));
        };
    List<List<ColumnPair>> keys = fitting.distinct().toList();
    if (keys.isEmpty() && direction == Direction.TO_ONE && source.where() != null) {
      keys = down; // Its constants may complete a unique key.
    }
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
              + keys.stream().map(ForeignKeyJoins::asYaml).collect(joining(" or "))
              + ".");
    } else if (direction == Direction.TO_ONE && !down.isEmpty()) {
      problems.add(
          place,
          "Several rows of "
              + table.name()
              + " may refer to one of "
              + parent.table.name()
              + ". Use `many`, or add an `order-by` that puts the wanted row first.");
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
  static List<List<ColumnPair>> candidates(Table from, Table to) {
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
                            new ColumnPair(
                                key.columns().get(i),
                                to.column(key.referenced().get(i)).orElseThrow()))
                    .toList())
        .toList();
  }

  private static String asYaml(List<ColumnPair> key) {
    return key.stream()
        .map(pair -> pair.parent().name() + ": " + pair.own().name())
        .collect(joining(", ", "`join: {", "}`"));
  }
}
