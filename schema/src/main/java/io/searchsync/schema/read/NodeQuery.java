package io.searchsync.schema.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.searchsync.schema.key.KeyCells;
import io.searchsync.schema.key.SelectList;
import io.searchsync.schema.model.Field;
import io.searchsync.schema.model.JoinedRows;
import io.searchsync.schema.model.Pivot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What reads the rows of one join for a whole batch, or of several that share a {@link Pivot}. */
public final class NodeQuery {
  /**
   * @param number its position among the query's nodes
   */
  record Node(int number, Field.Branch branch, RowLayout layout) {}

  /**
   * What leads from a tree's rows to their parents.
   *
   * @param rowKey tells a row that was met before
   * @param pointer is what its parent is asked for by
   */
  record Climb(JoinQuery query, KeyCells rowKey, KeyCells pointer) {}

  final Matching matching;
  final List<Node> nodes = new ArrayList<>();
  final JoinQuery query;
  final @Nullable Climb climb;

  private final Map<String, List<Node>> byConstant = new HashMap<>();
  private final int constantCell;

  NodeQuery(List<Field.Branch> branches, ReadOptions options, Dialect dialect) {
    JoinedRows rows = branches.get(0).rows();
    matching = Matching.of(rows.first());
    var selection = new SelectList();
    for (Field.Branch branch : branches) {
      selection.forKind(constant(branch));
      nodes.add(new Node(nodes.size(), branch, new RowLayout(branch, selection, options, dialect)));
    }
    Tree tree = Tree.of(rows.last());
    climb = tree == null ? null : climb(tree, selection);
    Pivot.Share share = rows.first().share;
    if (share == null) {
      constantCell = -1;
      query = new JoinQuery(matching, rows, selection, rows.conditions(), dialect.ranksRows());
      return;
    }
    Pivot pivot = share.pivot();
    var all = new BitSet();
    for (Node node : nodes) {
      int constant = constant(node.branch());
      all.set(constant);
      byConstant
          .computeIfAbsent(pivot.constants().get(constant).value(), unused -> new ArrayList<>())
          .add(node);
    }
    // An expression must not meet the rows of another constant, on whose values it could fail.
    SelectList guarded =
        selection.copy(
            (sql, wanted) ->
                wanted.equals(all) ? sql : "IF(" + pivot.among(wanted) + ", " + sql + ", NULL)");
    constantCell = guarded.add(pivot.constant());
    query =
        new JoinQuery(
            matching, rows, guarded, pivot.conditions() + pivot.among(all) + " AND ", false);
  }

  private static int constant(Field.Branch branch) {
    Pivot.Share share = branch.use().share;
    return share == null ? 0 : share.constant();
  }

  private static Climb climb(Tree tree, SelectList selection) {
    Matching upwards = Matching.upwards(tree);
    KeyCells rowKey = selection.add(tree.use().rowKey());
    KeyCells pointer = upwards.selectInParent(selection);
    var parents =
        new JoinedRows(
            List.of(tree.use()),
            Field.Form.ONE,
            List.of(),
            tree.upwards().isExact() ? List.of() : List.of(tree.use().rowKey().list()),
            null);
    return new Climb(
        new JoinQuery(
            upwards, parents, selection.copy((sql, wanted) -> sql), parents.conditions(), false),
        rowKey,
        pointer);
  }

  /** The first of its fields. */
  public Field.Branch branch() {
    return nodes.get(0).branch();
  }

  /** The queries for the joins below it. */
  public List<NodeQuery> children() {
    return nodes.stream().flatMap(node -> node.layout().children().stream()).toList();
  }

  /**
   * @param parents their keys, or null for a placeholder
   */
  public List<String> statements(@Nullable List<String> parents) {
    return climb == null
        ? List.of(query.sql(parents))
        : List.of(
            query.sql(parents),
            climb.query().sql(parents == null || !parents.isEmpty() ? null : parents));
  }

  /** Those that a row belongs to. */
  List<Node> nodesOf(byte[][] row) {
    return constantCell < 0
        ? nodes
        : requireNonNull(byConstant.get(new String(row[constantCell], UTF_8)));
  }
}
