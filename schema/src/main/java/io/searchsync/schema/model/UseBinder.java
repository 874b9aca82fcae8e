package io.searchsync.schema.model;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.definition.FieldSpec;
import io.searchsync.schema.definition.Source;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds the uses of tables, each joined to its parent. Their numbers are in Kafka's records, so
 * their order must never change.
 */
final class UseBinder {
  private static final Join FAULTY = new Join(List.of(), List.of(), Set.of(), null);

  private final TableFinder tables;
  private final JoinBinder joins;
  private final BindingProblems problems;
  private final Revisions revisions;
  private final List<TableUse> all = new ArrayList<>();

  UseBinder(TableFinder tables, JoinBinder joins, BindingProblems problems, Revisions revisions) {
    this.tables = tables;
    this.joins = joins;
    this.problems = problems;
    this.revisions = revisions;
  }

  /** Parents first. */
  List<TableUse> all() {
    return List.copyOf(all);
  }

  TableUse root(Table table, Source source, List<Column> id) {
    TableUse root = add(table, source, "", null, new Join(id, id, Set.of(), null));
    root.sortByKey(); // A row whose key changes can move behind a cursor.
    return root;
  }

  /**
   * A use for each of a field's tables, or none if one of them is not there. After a faulty join
   * the table is still added, so that its fields are checked too.
   */
  List<TableUse> join(TableUse row, FieldSpec.Joined spec, String path) throws SQLException {
    var chain = new ArrayList<TableUse>();
    TableUse parent = row;
    for (Source source : spec.sources()) {
      Table table = tables.find(source);
      if (table == null) {
        return List.of();
      }
      Join join = joins.bind(parent, table, source, direction(spec, chain.isEmpty()));
      if (chain.isEmpty()
          && join != null
          && !join.isExact()
          && join.list() == null
          && row.parent != null) {
        tables.requireKey(
            row.table,
            source.place(),
            "and a join from it needs one unless both sides are integers, dates or bytes");
      }
      parent = add(table, source, path, parent, Objects.requireNonNullElse(join, FAULTY));
      chain.add(parent);
    }
    if (spec.kind() == FieldSpec.Kind.ANCESTORS && !parent.join.equals(FAULTY)) {
      climb(parent, spec);
    }
    return List.copyOf(chain);
  }

  private static ForeignKeyJoins.Direction direction(FieldSpec.Joined spec, boolean first) {
    if (!first) {
      return ForeignKeyJoins.Direction.FROM_LINK;
    }
    boolean toOne =
        spec.kind() == FieldSpec.Kind.ONE
            ? !isOrdered(spec)
            : spec.kind() == FieldSpec.Kind.ANCESTORS && spec.sources().size() == 1;
    return toOne ? ForeignKeyJoins.Direction.TO_ONE : ForeignKeyJoins.Direction.TO_MANY;
  }

  private void climb(TableUse tree, FieldSpec.Joined spec) throws SQLException {
    tables.requireKey(tree.table, tree.place, "so its rows cannot form a tree");
    Join upwards = joins.upwards(tree, spec.parent());
    if (upwards != null) {
      tree.use(upwards.own(), false);
      tree.above = add(tree.table, spec.source(), tree.path, tree, upwards);
    }
  }

  /** Comes after the conditions of the uses, whose constants count. */
  void requireUnique(FieldSpec.Joined spec, List<TableUse> chain) {
    TableUse last = chain.get(chain.size() - 1);
    TableUse above = last.above;
    if (above != null && !last.isUniqueBy(above.join.own())) {
      problems.add(
          last.place,
          "`ancestors` needs a unique key on %s, or a row could have several parents. Add that key, or fix its other columns in `where`."
              .formatted(describe(above)));
    }
    if (spec.kind() != FieldSpec.Kind.ONE || isOrdered(spec)) {
      return;
    }
    for (TableUse use : chain) {
      if (!use.join.equals(FAULTY) && !use.isUniqueBy(use.join.own())) {
        problems.add(
            use.place,
            "`one` needs a unique key on %s, or the row chosen would be arbitrary. Add that key, fix its other columns in `where`, or add an `order-by` that puts the wanted row first."
                .formatted(describe(use)));
      }
    }
  }

  private static boolean isOrdered(FieldSpec.Joined spec) {
    return spec.sources().stream().anyMatch(source -> source.orderBy() != null);
  }

  private static String describe(TableUse use) {
    return use.join.own().stream()
        .map(Column::name)
        .collect(joining(", ", use.table.name() + " (", ")"));
  }

  private TableUse add(
      Table table, Source source, String path, @Nullable TableUse parent, Join join) {
    TableUse use = new TableUse(all.size(), table, path, source.place(), parent, join);
    all.add(use);
    if (join.pairsTextWithInteger()) {
      revisions.add(path, "is joined only by text that is a whole number");
    }
    problems.requireKnownLabels(join.own(), source.place());
    return use;
  }
}
