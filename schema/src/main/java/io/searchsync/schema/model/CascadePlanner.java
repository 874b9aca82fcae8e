package io.searchsync.schema.model;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ForeignKey;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.catalog.UnreadableTableException;
import io.searchsync.schema.key.Key;
import io.searchsync.schema.key.KeyText;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works out, for each foreign key action on a watched table, how to find the documents it touches.
 */
final class CascadePlanner {
  /** A delete of a table's rows, or an update of these columns. */
  private record Change(TableName table, List<Column> columns, boolean delete) {}

  private record Target(
      TableName parent, List<Column> referenced, Cascade.Reach reach, int number) {}

  private final Catalog catalog;
  private final BindingProblems problems;
  private final List<TableUse> uses;
  private final Map<Target, Cascade> cascades = new LinkedHashMap<>();
  private final List<Change> referencedKeys = new ArrayList<>();
  private final Set<Change> traced = new HashSet<>();

  CascadePlanner(Catalog catalog, BindingProblems problems, List<TableUse> uses) {
    this.catalog = catalog;
    this.problems = problems;
    this.uses = uses;
  }

  /** Also tells each use which references its rows must add to a document. */
  List<Cascade> plan() throws SQLException {
    for (TableUse use : uses) {
      if (use.isAbove()) {
        continue; // Its rows are read as those of the use below it.
      }
      for (ForeignKey key : use.table.foreignKeys()) {
        // The next logged row shows a value that a cascade has set, and not the one that was read.
        if (key.onUpdate() != ForeignKey.Action.NONE
            || key.onDelete() == ForeignKey.Action.SET_NULL) {
          use.conditions.removeIf(condition -> key.columns().contains(condition.column()));
        }
      }
      // Deletes come first: a reference makes its columns used, and then updates of them matter
      // too.
      for (ForeignKey key : use.table.foreignKeys()) {
        if (key.onDelete() == ForeignKey.Action.CASCADE) {
          plan(use, key, true);
        }
      }
      for (ForeignKey key : use.table.foreignKeys()) {
        if (use.usesAny(key.columns()) && key.onDelete() == ForeignKey.Action.SET_NULL) {
          plan(use, key, true);
        }
        if (use.usesAny(key.columns()) && key.onUpdate() != ForeignKey.Action.NONE) {
          plan(use, key, false);
        }
      }
    }
    return List.copyOf(cascades.values());
  }

  private void plan(TableUse use, ForeignKey key, boolean delete) throws SQLException {
    Table parent = parent(key, use.place);
    if (parent == null) {
      return;
    }
    List<Column> referenced = referenced(parent, key);
    ForeignKey.Action action = delete ? key.onDelete() : key.onUpdate();
    boolean unique = parent.isUnique(referenced);
    boolean newValueIsFollowed =
        unique
            && !delete
            && action == ForeignKey.Action.CASCADE
            && followsChild(use, key, referenced);
    // A row of a tree is also drawn on by way of those below it, which its own join does not show.
    boolean reachedByJoinAlone = use.above == null;
    if ((unique && reachedByJoinAlone && followsParent(use, key, referenced))
        || (newValueIsFollowed && !needsOldValue(use, key))) {
      return;
    }
    List<Column> link = use.join.own();
    if (reachedByJoinAlone
        && Set.copyOf(link).equals(Set.copyOf(key.columns()))
        && KeyText.decidesEquality(key.columns(), referenced)) {
      add(
          parent,
          link.stream().map(column -> referenced.get(key.columns().indexOf(column))).toList(),
          delete,
          Cascade.Reach.LINK,
          use.number);
    } else if (!use.unseen
        && referenced.stream().noneMatch(Column::hasDoubtfulLabels)
        && (newValueIsFollowed || !mayDrawNewRows(use, key, delete, action))
        && (unique || KeyText.decidesEquality(key.columns(), referenced))) {
      add(
          parent,
          referenced,
          delete,
          Cascade.Reach.REFERENCE,
          reference(use, key, parent, referenced));
    } else {
      add(parent, referenced, delete, Cascade.Reach.UNKNOWN, -1);
    }
    traceAncestors(parent, referenced, delete, use.place);
  }

  /**
   * The use hangs from the referenced row by this very key, so that row's watch finds the
   * documents.
   */
  private static boolean followsParent(TableUse use, ForeignKey key, List<Column> referenced) {
    return use.parent != null
        && use.parent.table.name().equals(key.parent())
        && use.join.pairs(referenced, key.columns());
  }

  /**
   * The referenced row hangs from the use by this very key, so its new value leads to the
   * documents.
   */
  private boolean followsChild(TableUse use, ForeignKey key, List<Column> referenced) {
    if (!Collections.disjoint(key.columns(), use.withBases(use.join.own()))) {
      return false;
    }
    Optional<TableUse> follower =
        uses.stream()
            .filter(
                child ->
                    use.equals(child.parent)
                        && child.table.name().equals(key.parent())
                        && child.join.pairs(key.columns(), referenced))
            .findFirst();
    // Then a row matters even if it fails that use's `where`.
    follower.ifPresent(child -> (child.isAbove() ? use : child).conditions.clear());
    return follower.isPresent();
  }

  /**
   * Whether documents must be found by the value that they were written with. The row may be
   * deleted under its new value before that is followed, and a routed copy lies where the old value
   * put it.
   */
  private static boolean needsOldValue(TableUse use, ForeignKey key) {
    return (key.onDelete() != ForeignKey.Action.NONE && !use.unseen)
        || !Collections.disjoint(key.columns(), use.routing);
  }

  /** Whether the action can bring a row into a document, which then has no term for it. */
  private boolean mayDrawNewRows(
      TableUse use, ForeignKey key, boolean delete, ForeignKey.Action action) {
    if (delete && action == ForeignKey.Action.CASCADE) {
      return false;
    }
    Set<Column> deciding = new HashSet<>(use.selecting);
    if (action == ForeignKey.Action.CASCADE) {
      deciding.addAll(use.withBases(use.join.own()));
      // A link row is read only while it leads to a row of its node's table.
      uses.stream()
          .filter(child -> use.equals(child.parent) && child.path.equals(use.path))
          .forEach(child -> deciding.addAll(use.withBases(child.join.parent())));
    }
    return !Collections.disjoint(key.columns(), deciding);
  }

  private int reference(TableUse use, ForeignKey key, Table parent, List<Column> referenced) {
    Change target = new Change(parent.name(), referenced, true);
    if (!referencedKeys.contains(target)) {
      referencedKeys.add(target);
    }
    Key own = use.key(key.columns());
    Key theirs = new Key("referenced", referenced);
    String match =
        IntStream.range(0, referenced.size())
            .mapToObj(i -> theirs.column(i) + " = " + own.column(i))
            .collect(joining(" AND "));
    // The binlog will have the referenced row's spelling, which a collation lets differ from ours.
    List<String> sql =
        IntStream.range(0, referenced.size())
            .mapToObj(
                i ->
                    KeyText.decidesEquality(key.columns().get(i), referenced.get(i))
                        ? own.column(i)
                        : "COALESCE((SELECT "
                            + theirs.column(i)
                            + " FROM "
                            + parent.name().quoted()
                            + " referenced WHERE "
                            + match
                            + "), "
                            + own.column(i)
                            + ")")
            .toList();
    TableUse.Reference reference =
        new TableUse.Reference(referencedKeys.indexOf(target), referenced, sql);
    if (!use.references.contains(reference)) {
      use.references.add(reference);
    }
    use.use(key.columns(), false);
    return reference.number();
  }

  /** When the referenced row itself changes by a cascade, the binlog never shows its values. */
  private void traceAncestors(Table table, List<Column> columns, boolean delete, String place)
      throws SQLException {
    if (!traced.add(new Change(table.name(), columns, delete))) {
      return;
    }
    for (ForeignKey key : table.foreignKeys()) {
      boolean updates = !delete && !Collections.disjoint(key.columns(), columns);
      boolean byDelete =
          delete
              ? key.onDelete() == ForeignKey.Action.CASCADE
              : updates && key.onDelete() == ForeignKey.Action.SET_NULL;
      boolean byUpdate = updates && key.onUpdate() != ForeignKey.Action.NONE;
      Table ancestor = byDelete || byUpdate ? parent(key, place) : null;
      for (boolean deleted : List.of(true, false)) {
        if (ancestor != null && (deleted ? byDelete : byUpdate)) {
          add(ancestor, referenced(ancestor, key), deleted, Cascade.Reach.UNKNOWN, -1);
          traceAncestors(ancestor, referenced(ancestor, key), deleted, place);
        }
      }
    }
  }

  private void add(
      Table parent, List<Column> referenced, boolean delete, Cascade.Reach reach, int number) {
    cascades.merge(
        new Target(parent.name(), referenced, reach, number),
        new Cascade(parent, referenced, delete, !delete, reach, number),
        (a, b) ->
            new Cascade(
                parent,
                referenced,
                a.onDelete() || b.onDelete(),
                a.onUpdate() || b.onUpdate(),
                reach,
                number));
  }

  /** Null if the table is gone, as it can be after foreign_key_checks=0: then nothing cascades. */
  private @Nullable Table parent(ForeignKey key, String place) throws SQLException {
    try {
      Table parent = catalog.table(key.parent());
      return key.referenced().stream().allMatch(name -> parent.column(name).isPresent())
          ? parent
          : null;
    } catch (UnreadableTableException e) {
      if (e.denied()) {
        problems.add(
            place,
            "Changes to "
                + key.parent()
                + " cascade into these documents by the foreign key '"
                + key.name()
                + "', so it must be watched. "
                + e.getMessage());
      }
      return null;
    }
  }

  private static List<Column> referenced(Table parent, ForeignKey key) {
    return key.referenced().stream().map(name -> parent.column(name).orElseThrow()).toList();
  }
}
