package io.searchsync.schema.read;

import static java.util.Objects.requireNonNull;

import io.searchsync.schema.model.Field;
import io.searchsync.schema.value.Misfit;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads the paths of a batch's rows up a tree: a query for each level, and each row once. */
final class AncestorRead {
  /**
   * @param pointer what its parent is asked for by
   */
  private record Row(Fragment content, @Nullable String pointer) {}

  private final NodeQuery node;
  private final NodeQuery.Climb climb;
  private final BiConsumer<byte[][], Fragment> writer;
  private final Map<String, Row> byKey = new HashMap<>();
  private final Map<@Nullable String, Row> byPointer = new HashMap<>();

  /** The lowest row of each path, by the key of the row that joins the tree. */
  private final Map<String, List<Row>> starts = new HashMap<>();

  private final Set<String> followed = new HashSet<>();
  private final List<String> toFollow = new ArrayList<>();

  AncestorRead(NodeQuery node, NodeQuery.Climb climb, BiConsumer<byte[][], Fragment> writer) {
    this.node = node;
    this.climb = climb;
    this.writer = writer;
  }

  /** Goes one level past the limit, to tell a path that is too long. */
  void read(Connection connection, List<String> parents) throws SQLException {
    node.query.each(
        connection,
        parents,
        (parent, cells) ->
            starts.computeIfAbsent(parent, unused -> new ArrayList<>(1)).add(row(cells)));
    for (int level = 0; level < Tree.DEEPEST && !toFollow.isEmpty(); level++) {
      List<String> pointers = List.copyOf(toFollow);
      toFollow.clear();
      climb
          .query()
          .each(
              connection, pointers, (pointer, cells) -> byPointer.putIfAbsent(pointer, row(cells)));
    }
  }

  private Row row(byte[][] cells) {
    return byKey.computeIfAbsent(
        requireNonNull(climb.rowKey().spelled(cells)),
        unused -> {
          var row =
              new Row(new Fragment(node.branch(), Field.Form.ONE), climb.pointer().spelled(cells));
          writer.accept(cells, row.content());
          if (row.pointer() != null && followed.add(row.pointer())) {
            toFollow.add(row.pointer());
          }
          return row;
        });
  }

  /**
   * Puts one parent's paths into its array, each from the root down, and no row twice. Gives the
   * number of rows.
   */
  int fill(String parent, Fragment array) {
    var rows = new LinkedHashSet<Fragment>();
    for (Row start : starts.getOrDefault(parent, List.of())) {
      var path = new ArrayDeque<Fragment>();
      // A cycle ends where it meets itself.
      for (Row row = start;
          row != null && path.size() <= Tree.DEEPEST && !path.contains(row.content());
          row = byPointer.get(row.pointer())) {
        path.push(row.content());
      }
      if (path.size() > Tree.DEEPEST) {
        array.noteMisfit(
            node.branch().path(),
            new Misfit(
                "has a path of over %s rows. Mend the tree, or end the path with `where`."
                    .formatted(Tree.DEEPEST)));
      }
      rows.addAll(path);
    }
    rows.forEach(
        row -> {
          array.hole(row);
          array.json.put(',');
        });
    if (!rows.isEmpty()) {
      array.json.dropLast();
    }
    return rows.size();
  }
}
