package io.searchsync.schema.model;

import static java.util.Objects.requireNonNull;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A column or an expression, as the row that it belongs to computes it, or one that joins that row.
 *
 * @param own as documents show it, in a query of its own table
 * @param ownSql as expressions use it, in such a query
 * @param lift makes such SQL fit for a query of the table that names it
 * @param draws everything that it depends on
 */
record Operand(BoundValue own, String ownSql, UnaryOperator<String> lift, List<Draw> draws) {
  /** Columns of one use. With none, it depends on which rows there are. */
  record Draw(TableUse use, List<Column> columns) {}

  static Operand of(TableUse use, Column column) {
    String sql = use.key(List.of(column)).column(0);
    return new Operand(
        new BoundValue(sql, column, List.of(column)),
        sql,
        UnaryOperator.identity(),
        List.of(new Draw(use, List.of(column))));
  }

  /** 1 for a row, which makes NULL for none. */
  static Operand presence() {
    return new Operand(
        new BoundValue("1", Column.computed("", ColumnKind.INTEGER), List.of()),
        "1",
        UnaryOperator.identity(),
        List.of());
  }

  String sql() {
    return lift.apply(ownSql);
  }

  Column type() {
    return own.type();
  }

  /** The same value, for the parent of the rows that have it. */
  Operand from(JoinedRows rows) {
    var all = new ArrayList<>(draws);
    all.add(new Draw(requireNonNull(rows.first().parent), rows.first().join.parent()));
    rows.uses().forEach(use -> all.add(new Draw(use, List.of())));
    return new Operand(
        own, ownSql, sql -> rows.subquery(lift.apply(sql)), all.stream().distinct().toList());
  }

  /** Notes that documents depend on it by way of that row. */
  void use(TableUse row, boolean counter) {
    for (Draw draw : draws) {
      draw.use().use(draw.columns(), counter);
      draw.use().unseen |= !draw.use().equals(row);
    }
  }

  /** Notes that it decides which rows of that use are drawn on. */
  void select(TableUse row) {
    use(row, false);
    draws.stream()
        .filter(draw -> draw.use().equals(row))
        .forEach(draw -> row.select(draw.columns()));
  }

  boolean namesJoins(TableUse row) {
    return draws.stream().anyMatch(draw -> !draw.use().equals(row));
  }
}
