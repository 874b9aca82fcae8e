package io.searchsync.schema.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.definition.FieldSpec;
import io.searchsync.schema.definition.Located;
import io.searchsync.schema.sql.Aggregate;
import io.searchsync.schema.sql.InvalidSqlException;
import io.searchsync.schema.sql.SqlExpression;
import io.searchsync.schema.sql.ZonedSql;
import io.searchsync.schema.value.Misfit;
import io.searchsync.schema.value.SplitText;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Binds columns and expressions: their SQL in the configured zone, their type and their mapping.
 */
final class ValueBinder {

  private final BindingProblems problems;
  private final Probe probe;
  private final NameResolver names;
  private final Revisions revisions;
  private final ZoneId zone;
  private boolean zoneMatters;

  ValueBinder(
      BindingProblems problems, Probe probe, NameResolver names, Revisions revisions, ZoneId zone) {
    this.names = names;
    this.problems = problems;
    this.probe = probe;
    this.revisions = revisions;
    this.zone = zone.normalized();
  }

  /** Whether any SQL so far would give another value in another zone. */
  boolean zoneMatters() {
    return zoneMatters;
  }

  /** SQL in the configured zone. It is of no use if a problem was noted. */
  String sql(Operands operands, String path, SqlExpression expression, String place)
      throws SQLException {
    String plain = operands.render(expression);
    try {
      ZonedSql zoned = operands.zoned(expression, zone);
      String sql = zoned.value();
      ZoneId other = zone.equals(ZoneOffset.UTC) ? ZoneOffset.ofHours(1) : ZoneOffset.UTC;
      zoneMatters |= !sql.equals(operands.zoned(expression, other).value());
      if (zoned.needsZoneTables() && !probe.hasZoneTables()) {
        problems.add(
            place,
            "MySQL's zone tables are not loaded, so CONVERT_TZ would give NULL for a zone that a row names. Load them with mysql_tzinfo_to_sql, or write both zones as 'text'.");
      }
      if (!sql.equals(plain)) {
        noteZone(path);
      }
      return sql;
    } catch (InvalidSqlException e) {
      problems.add(place, requireNonNull(e.getMessage()));
      return plain;
    }
  }

  /**
   * @param group as {@link NameResolver} takes it
   */
  @Nullable Operand value(
      TableUse use, String group, String path, Located<SqlExpression> expression)
      throws SQLException {
    Operands operands = names.resolve(use, group, expression);
    if (operands == null) {
      return null;
    }
    return expression.value().isName()
        ? operands.get(expression.value().names().get(0))
        : computed(use, path, expression, operands, UnaryOperator.identity());
  }

  @Nullable Operand aggregate(TableUse use, String path, Located<Aggregate> located)
      throws SQLException {
    Aggregate aggregate = located.value();
    SqlExpression argument = aggregate.argument();
    if (argument == null) {
      String sql = aggregate.over("*");
      Column type = probe.type(sql, use.from(), located.place());
      return type == null ? null : operand(sql, sql, type, Operands.NONE);
    }
    var expression = new Located<>(argument, located.place());
    Operands operands = names.resolve(use, "", expression);
    return operands == null ? null : computed(use, path, expression, operands, aggregate::over);
  }

  /** The type is that of the SQL as the user wrote it, so that no zone changes a mapping. */
  private @Nullable Operand computed(
      TableUse use,
      String path,
      Located<SqlExpression> expression,
      Operands operands,
      UnaryOperator<String> around)
      throws SQLException {
    String bare = operands.render(expression.value());
    String plain = around.apply(bare);
    Column type = probe.type(plain, use.from(), expression.place());
    if (type != null && type.kind() == ColumnKind.TEXT && !bare.equals(plain)) {
      // MySQL 5.7 describes the MIN or MAX of a computed date or time as text.
      Column argument = probe.type(bare, use.from(), expression.place());
      type = argument != null && argument.dataType().matches("date.*|time.*") ? argument : type;
    }
    if (type == null) {
      return null;
    }
    String sql = around.apply(sql(operands, path, expression.value(), expression.place()));
    if (type.kind() != ColumnKind.DATETIME && type.kind() != ColumnKind.TIMESTAMP) {
      return operand(sql, sql, type, operands);
    }
    ZonedSql zoned = operands.zoned(expression.value(), zone);
    boolean inUtc =
        type.kind() == ColumnKind.TIMESTAMP
            || drawsOnInstantsAlone(
                around.apply(expression.value().render(name -> "")), operands.types());
    try {
      if (inUtc || zoned.isInstant()) {
        String instant = around.apply(zoned.inUtc());
        if (!inUtc || !instant.equals(plain)) {
          noteZone(path);
        }
        return operand(instant, instant, type.asTimestamp(), operands);
      }
      return operand(
          zoned.isMixed() ? ZonedSql.marked(sql, around.apply(zoned.inUtc())) : sql,
          sql,
          type,
          operands);
    } catch (InvalidSqlException e) {
      problems.add(expression.place(), requireNonNull(e.getMessage()));
      return null;
    }
  }

  private static Operand operand(String shown, String sql, Column type, Operands operands) {
    return new Operand(
        new BoundValue(shown, type, operands.types()),
        sql,
        UnaryOperator.identity(),
        operands.all().stream().flatMap(operand -> operand.draws().stream()).distinct().toList());
  }

  /** MySQL calls arithmetic on a TIMESTAMP a DATETIME. Documents show it in UTC, as the column. */
  private static boolean drawsOnInstantsAlone(String sql, List<Column> columns) {
    Set<ColumnKind> kinds = columns.stream().map(Column::kind).collect(toSet());
    return (kinds.contains(ColumnKind.TIMESTAMP) || sql.contains("FROM_UNIXTIME("))
        && !kinds.contains(ColumnKind.DATETIME)
        && !kinds.contains(ColumnKind.DATE);
  }

  /** The value as documents show it. Null with a problem noted. */
  Field.@Nullable Scalar field(TableUse row, FieldSpec spec, String path, Operand operand) {
    BoundValue value = operand.own();
    boolean keyed = spec instanceof FieldSpec.Joined joined && joined.key() != null;
    String split = spec instanceof FieldSpec.Value plain ? plain.split() : null;
    ObjectNode mapping =
        ValueMappings.of(
            value.type(),
            operand.draws().stream()
                .anyMatch(draw -> draw.use().table.rowKey().contains(value.type())),
            keyed ? null : spec.mapping());
    boolean inArray = spec instanceof FieldSpec.Joined joined && joined.givesArray();
    try {
      if (split != null && value.type().kind() != ColumnKind.TEXT) {
        throw new Misfit(
            "is %s, and `split` needs text. Remove it.".formatted(value.type().dataType()));
      }
      ValueFit.Encoding encoding =
          new ValueFit(value, mapping, inArray, zone, spec.traits().timeZone()).encoding();
      if (encoding.revision() != null) {
        revisions.add(path, encoding.revision());
      }
      return new Field.Scalar(
          spec.name(),
          path,
          operand.lift().apply(value.sql()),
          operand.namesJoins(row),
          value.type(),
          mapping,
          operand.lift().apply(encoding.select()),
          split == null ? encoding.writer() : new SplitText(split, encoding.writer()));
    } catch (Misfit e) {
      problems.add(spec.place(), e.about(path));
      return null;
    }
  }

  private void noteZone(String path) {
    revisions.add(path, "has SQL that runs in the time zone " + zone.getId());
  }
}
