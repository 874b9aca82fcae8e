package io.searchsync.schema.model;

import static java.util.Objects.requireNonNull;

import io.searchsync.schema.Nearest;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.definition.Located;
import io.searchsync.schema.definition.NamedJoins;
import io.searchsync.schema.sql.InvalidSqlException;
import io.searchsync.schema.sql.SqlExpression;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Finds what the names in an expression mean: columns of its row, or joins beside it. */
public final class NameResolver {
  /** Each name of a join stands for that join's SQL, so nested ones multiply. */
  private static final int LONGEST_SQL = 1 << 20;

  /**
   * A join, and the steps that follow its name.
   *
   * @param fields all that have the name, in any letter case
   */
  private record Match(RowNames.Entry join, List<RowNames.Entry> fields, List<String> rest) {}

  private final BindingProblems problems;
  private final NamedJoins decided;
  private final Set<String> namedJoins = new TreeSet<>();

  NameResolver(BindingProblems problems, NamedJoins decided) {
    this.problems = problems;
    this.decided = decided;
  }

  /**
   * SQL for a further condition on the rows of a use that is bound already. Null with a problem
   * noted.
   */
  public static @Nullable String condition(
      BindingProblems problems,
      NamedJoins decided,
      TableUse row,
      Located<SqlExpression> where,
      ZoneId zone)
      throws InvalidSqlException {
    Operands operands =
        new NameResolver(problems, new NamedJoins(decided.paths(), false)).resolve(row, "", where);
    return operands == null ? null : operands.zoned(where.value(), zone).value();
  }

  /** The paths of the joins that a name has meant, where a column could have had it too. */
  Set<String> namedJoins() {
    return Collections.unmodifiableSet(namedJoins);
  }

  /**
   * Null with a problem noted.
   *
   * @param group the path from the row to the object that the expression stands in, with a dot
   *     after each step
   */
  @Nullable Operands resolve(TableUse row, String group, Located<SqlExpression> expression) {
    var operands = new LinkedHashMap<String, Operand>();
    List<String> names = expression.value().names();
    for (String name : names) {
      Operand operand = resolve(row, group, SqlExpression.steps(name), expression.place());
      if (operand != null) {
        operands.put(name, operand);
      }
    }
    if (operands.size() < names.size()) {
      return null;
    }
    var lengths = new AtomicLong();
    var unused =
        expression
            .value()
            .render(
                name -> {
                  lengths.addAndGet(requireNonNull(operands.get(name)).sql().length());
                  return "";
                });
    if (lengths.get() > LONGEST_SQL) {
      problems.add(
          expression.place(),
          "This SQL names joins so often that its query would be over a million characters. Name fewer.");
      return null;
    }
    return new Operands(operands);
  }

  private @Nullable Operand resolve(TableUse row, String group, List<String> steps, String place) {
    Match match = nearestJoin(row, group, steps);
    String first = steps.get(0);
    if (steps.size() == 1) {
      if (match == null
          || !decided.meansJoin(match.join().path(), row.table.column(first).isPresent())) {
        return column(row, first, place);
      }
      namedJoins.add(match.join().path());
    }
    if (match == null) {
      problems.add(
          place,
          "'%s' is no join among the fields of %s.%s For a column of its own, leave out the table's name, and put a name with a dot in `backticks`."
              .formatted(first, row.table.name(), Nearest.hint(first, row.names.joins())));
      return null;
    }
    return through(match, place);
  }

  /** Looks in the expression's own object first, and then outwards. */
  private static @Nullable Match nearestJoin(TableUse row, String group, List<String> steps) {
    for (int length = 1; length <= steps.size(); length++) {
      List<RowNames.Entry> fields =
          row.names.called(group + String.join(".", steps.subList(0, length)));
      Optional<RowNames.Entry> join = fields.stream().filter(RowNames.Entry::join).findFirst();
      if (join.isPresent()) {
        return new Match(join.get(), fields, steps.subList(length, steps.size()));
      }
    }
    return group.isEmpty()
        ? null
        : nearestJoin(
            row, group.substring(0, group.lastIndexOf('.', group.length() - 2) + 1), steps);
  }

  private void requireOne(List<RowNames.Entry> fields, String place) {
    if (fields.size() > 1) {
      problems.add(
          place,
          "SQL cannot tell the fields '%s' and '%s' apart, which differ only in letter case. Rename one."
              .formatted(fields.get(0).path(), fields.get(1).path()));
    }
  }

  private @Nullable Operand through(Match match, String place) {
    requireOne(match.fields(), place);
    JoinedRows rows = match.join().rows();
    if (rows == null) {
      return null;
    }
    if (!rows.form().isSingle() || (rows.form().isAggregate() && !match.rest().isEmpty())) {
      problems.add(
          place,
          "'%s' stands for several rows, and SQL needs one value. Name a join with `one`, or with an `aggregate` of just that value. Such a join may be `hidden`."
              .formatted(match.join().path()));
      return null;
    }
    Operand value =
        match.rest().isEmpty()
            ? Objects.requireNonNullElseGet(match.join().value(), Operand::presence)
            : within(rows.last(), match.rest(), place);
    return value == null ? null : value.from(rows);
  }

  /** After a dot, a field of the join wins over a column of its table. */
  private @Nullable Operand within(TableUse row, List<String> steps, String place) {
    Match match = nearestJoin(row, "", steps);
    if (match != null) {
      return through(match, place);
    }
    String name = String.join(".", steps);
    List<RowNames.Entry> fields = row.names.called(name);
    if (!fields.isEmpty()) {
      requireOne(fields, place);
      return fields.get(0).value();
    }
    return column(row, name, place);
  }

  private @Nullable Operand column(TableUse row, String name, String place) {
    Column column = problems.column(row.table, name, place, row.names.joins());
    return column == null ? null : Operand.of(row, column);
  }
}
