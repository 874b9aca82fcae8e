package io.searchsync.schema.model;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.definition.Located;
import io.searchsync.schema.sql.Conjuncts;
import io.searchsync.schema.sql.SqlExpression;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds a table's {@code where}, and notes what its parts say about single columns. */
final class ConditionBinder {
  /**
   * One of the conditions that a row must all pass.
   *
   * @param fixed the column that it holds to one value, if it does
   * @param constant that value
   */
  record Conjunct(String sql, @Nullable Column fixed, Conjuncts.@Nullable Constant constant) {}

  private final NameResolver names;
  private final ValueBinder values;
  private final Probe probe;

  ConditionBinder(NameResolver names, ValueBinder values, Probe probe) {
    this.names = names;
    this.values = values;
    this.probe = probe;
  }

  /** Comes after the use's joins. */
  void bind(TableUse use, @Nullable Located<SqlExpression> where) throws SQLException {
    Operands operands = where == null ? null : names.resolve(use, "", where);
    if (where == null || operands == null) {
      return;
    }
    operands.all().forEach(operand -> operand.select(use));
    use.filteredByJoins = operands.all().stream().anyMatch(operand -> operand.namesJoins(use));
    use.where = values.sql(operands, use.path, where.value(), where.place());
    if (probe.type("1", use.from() + " WHERE " + use.where, where.place()) != null) {
      for (SqlExpression part : Conjuncts.of(where.value())) {
        bindPart(use, operands, part, where.place());
      }
    }
  }

  private void bindPart(TableUse use, Operands operands, SqlExpression part, String place)
      throws SQLException {
    String sql = values.sql(operands, use.path, part, place);
    Operand only = part.names().size() == 1 ? operands.get(part.names().get(0)) : null;
    if (only == null || only.namesJoins(use)) {
      use.conjuncts.add(new Conjunct(sql, null, null));
      return;
    }
    Column column = only.type();
    Conjuncts.Constant constant =
        Conjuncts.equality(part).filter(equality -> fixes(equality, column)).orElse(null);
    use.conjuncts.add(new Conjunct(sql, constant == null ? null : column, constant));
    if (ColumnCondition.canJudge(column, part)) {
      use.conditions.add(
          new ColumnCondition(
              column,
              values.sql(
                  operands.replacing(part.names().get(0), ColumnCondition.VALUE),
                  use.path,
                  part,
                  place)));
    }
  }

  /** Many texts equal one number, as '1' and '01' do. */
  private static boolean fixes(Conjuncts.Constant equality, Column column) {
    return equality.quoted()
        || !Set.of(ColumnKind.TEXT, ColumnKind.BINARY, ColumnKind.OTHER).contains(column.kind());
  }
}
