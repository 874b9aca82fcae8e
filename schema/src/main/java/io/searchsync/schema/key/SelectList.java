package io.searchsync.schema.key;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.catalog.Column;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * The select list of one query. Each expression is selected once, and found by its cell's index.
 */
public final class SelectList {
  /**
   * @param kinds of row, for which it is wanted
   */
  private record Cell(int index, BitSet kinds) {}

  private final Map<String, Cell> cells = new LinkedHashMap<>();
  private int kind;

  public int add(String sql) {
    int next = cells.size();
    Cell cell = cells.computeIfAbsent(sql, unused -> new Cell(next, new BitSet()));
    cell.kinds().set(kind);
    return cell.index();
  }

  public KeyCells add(Key key) {
    return add(key.columns(), key.each().toList());
  }

  public KeyCells add(List<Column> columns, List<String> sql) {
    return new KeyCells(
        columns,
        IntStream.range(0, columns.size())
            .map(i -> add(KeyText.select(columns.get(i), sql.get(i))))
            .toArray());
  }

  /** For a query whose rows are of several kinds: says for which the next cells are wanted. */
  public void forKind(int number) {
    kind = number;
  }

  /**
   * A list to go on with, that has the same cells in the same places.
   *
   * @param guard gives the SQL for a cell that is wanted for these kinds of row. It must keep
   *     different cells different.
   */
  public SelectList copy(BiFunction<String, BitSet, String> guard) {
    var copy = new SelectList();
    cells.forEach((sql, cell) -> copy.add(guard.apply(sql, cell.kinds())));
    return copy;
  }

  public String sql() {
    return String.join(", ", cells.keySet());
  }

  /** The list with a name for each cell, as a derived table needs. */
  public String namedSql() {
    return cells.entrySet().stream()
        .map(cell -> cell.getKey() + " AS c" + cell.getValue().index())
        .collect(joining(", "));
  }
}
