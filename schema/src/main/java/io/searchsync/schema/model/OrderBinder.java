package io.searchsync.schema.model;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.definition.FieldSpec;
import io.searchsync.schema.definition.Located;
import io.searchsync.schema.sql.Ordering;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a join's rows an order that leaves nothing to chance, since a document must read the same
 * each time.
 */
final class OrderBinder {
  /** MySQL sorts longer values by their start alone. */
  private static final int LONGEST_SORTED = 1000;

  private final NameResolver names;
  private final ValueBinder values;
  private final Probe probe;

  OrderBinder(NameResolver names, ValueBinder values, Probe probe) {
    this.names = names;
    this.values = values;
    this.probe = probe;
  }

  /** Comes after the fields and conditions of the uses. */
  JoinedRows bind(FieldSpec.Joined spec, List<TableUse> uses, Field.Form form) throws SQLException {
    boolean unique =
        uses.stream().allMatch(use -> use.join.list() == null && use.isUniqueBy(use.join.own()));
    boolean firstOfMany = form == Field.Form.ONE && !unique;
    boolean leavesRowsOut = firstOfMany || form == Field.Form.KEYED || spec.limit() != null;
    var orderBy = new ArrayList<String>();
    for (int i = 0; i < uses.size(); i++) {
      orderBy.addAll(terms(uses.get(i), spec.sources().get(i).orderBy(), leavesRowsOut));
    }
    boolean oneRow =
        unique
            && (form == Field.Form.ONE || form == Field.Form.PATH)
            && uses.stream().allMatch(use -> use.join.isExact());
    return new JoinedRows(
        uses,
        form,
        orderBy,
        oneRow || form.isAggregate() ? List.of() : ties(uses.get(uses.size() - 1), leavesRowsOut),
        firstOfMany ? Long.valueOf(1) : spec.limit());
  }

  private List<String> terms(
      TableUse use, @Nullable Located<List<Ordering>> orderBy, boolean leavesRowsOut)
      throws SQLException {
    var terms = new ArrayList<String>();
    if (orderBy == null) {
      return terms;
    }
    for (Ordering term : orderBy.value()) {
      Operands operands = names.resolve(use, "", new Located<>(term.expression(), orderBy.place()));
      if (operands != null) {
        for (Operand operand : operands.all()) {
          if (leavesRowsOut) {
            operand.select(use);
          } else {
            operand.use(use, false);
          }
        }
        String sql = values.sql(operands, use.path, term.expression(), orderBy.place());
        terms.add(term.by(sql));
        probe.type(sql, use.from(), orderBy.place());
      }
    }
    return terms;
  }

  /**
   * The row's key. Without one it is the values: rows that these do not tell apart give the same.
   */
  private static List<String> ties(TableUse use, boolean leavesRowsOut) {
    List<Column> key = use.table.rowKey();
    use.sortByKey();
    if (leavesRowsOut) {
      use.select(key.isEmpty() ? use.table.columns() : key);
    }
    if (!key.isEmpty()) {
      return use.rowKey().each().toList();
    }
    return use.usedColumns().stream()
        .map(column -> exactly(column, use.key(List.of(column)).column(0)))
        .toList();
  }

  private static String exactly(Column column, String sql) {
    return switch (column.kind()) {
      case JSON, GEOMETRY -> "SHA2(" + sql + ", 256)";
      case TEXT, BINARY ->
          "CAST("
              + sql
              + " AS BINARY)"
              + (column.size() > LONGEST_SORTED ? ", SHA2(" + sql + ", 256)" : "");
      default -> sql;
    };
  }
}
