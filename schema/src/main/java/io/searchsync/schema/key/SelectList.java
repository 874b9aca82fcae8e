package io.searchsync.schema.key;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.searchsync.schema.catalog.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The select list of one query. Each expression is selected once, and found by its cell's index.
 */
public final class SelectList {
  private final Map<String, Integer> cells = new LinkedHashMap<>();

  public int add(String sql) {
    cells.putIfAbsent(sql, cells.size());
    return requireNonNull(cells.get(sql));
  }

  public KeyCells add(Key key) {
    return add(
        key.columns(), IntStream.range(0, key.columns().size()).mapToObj(key::column).toList());
  }

  public KeyCells add(List<Column> columns, List<String> sql) {
    return new KeyCells(
        columns,
        IntStream.range(0, columns.size())
            .map(i -> add(KeyText.select(columns.get(i), sql.get(i))))
            .toArray());
  }

  public String sql() {
    return String.join(", ", cells.keySet());
  }

  /** The list with a name for each cell, as a derived table needs. */
  public String namedSql() {
    return cells.entrySet().stream()
        .map(cell -> cell.getKey() + " AS c" + cell.getValue())
        .collect(joining(", "));
  }
}
