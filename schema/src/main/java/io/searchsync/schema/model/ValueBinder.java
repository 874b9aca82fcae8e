package io.searchsync.schema.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.definition.FieldSpec;
import io.searchsync.schema.definition.Located;
import io.searchsync.schema.sql.Aggregate;
import io.searchsync.schema.sql.InvalidSqlException;
import io.searchsync.schema.sql.SqlExpression;
import io.searchsync.schema.sql.ZonedSql;
import io.searchsync.schema.value.Misfit;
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
public final class ValueBinder {

  private final BindingProblems problems;
  private final Probe probe;
  private final Revisions revisions;
  private final ZoneId zone;
  private boolean zoneMatters;

  ValueBinder(BindingProblems problems, Probe probe, Revisions revisions, ZoneId zone) {
    this.problems = problems;
    this.probe = probe;
    this.revisions = revisions;
    this.zone = zone.normalized();
  }

  /** Whether any SQL so far would give another value in another zone. */
  boolean zoneMatters() {
    return zoneMatters;
  }

  /** An expression whose columns the table has. */
  public static ZonedSql zoned(SqlExpression expression, Table table, String alias, ZoneId zone) {
    return new ZonedSql(
        expression,
        alias,
        zone,
        columns(expression, table, ColumnKind.TIMESTAMP),
        columns(expression, table, ColumnKind.DATETIME));
  }

  /** SQL for an expression whose columns the table has. It is of no use if a problem was noted. */
  String sql(TableUse use, String path, SqlExpression expression, String place)
      throws SQLException {
    String plain = expression.render(use.alias());
    try {
      ZonedSql zoned = zoned(expression, use.table, use.alias(), zone);
      String sql = zoned.value();
      ZoneId other = zone.equals(ZoneOffset.UTC) ? ZoneOffset.ofHours(1) : ZoneOffset.UTC;
      zoneMatters |= !sql.equals(zoned(expression, use.table, use.alias(), other).value());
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

  Field.@Nullable Scalar scalar(
      TableUse use, FieldSpec spec, String path, Located<SqlExpression> expression, boolean counter)
      throws SQLException {
    List<Column> columns = problems.columns(use.table, expression.value(), expression.place());
    if (columns == null) {
      return null;
    }
    use.use(columns, counter);
    return field(
        use,
        spec,
        path,
        expression.value().isColumn()
            ? new BoundValue(expression.value().render(use.alias()), columns.get(0), columns)
            : computed(use, path, expression, columns, UnaryOperator.identity()));
  }

  Field.@Nullable Scalar aggregate(
      TableUse use, FieldSpec spec, String path, Located<Aggregate> located, boolean counter)
      throws SQLException {
    Aggregate aggregate = located.value();
    SqlExpression argument = aggregate.argument();
    if (argument == null) {
      String sql = aggregate.over("*");
      Column type = probe.type(sql, use.from(), located.place());
      return field(use, spec, path, type == null ? null : new BoundValue(sql, type, List.of()));
    }
    List<Column> columns = problems.columns(use.table, argument, located.place());
    if (columns == null) {
      return null;
    }
    use.use(columns, counter);
    return field(
        use,
        spec,
        path,
        computed(use, path, new Located<>(argument, located.place()), columns, aggregate::over));
  }

  /** The type is that of the SQL as the user wrote it, so that no zone changes a mapping. */
  private @Nullable BoundValue computed(
      TableUse use,
      String path,
      Located<SqlExpression> expression,
      List<Column> columns,
      UnaryOperator<String> around)
      throws SQLException {
    String plain = around.apply(expression.value().render(use.alias()));
    Column type = probe.type(plain, use.from(), expression.place());
    String bare = expression.value().render(use.alias());
    if (type != null && type.kind() == ColumnKind.TEXT && !bare.equals(plain)) {
      // MySQL 5.7 describes the MIN or MAX of a computed date or time as text.
      Column argument = probe.type(bare, use.from(), expression.place());
      type = argument != null && argument.dataType().matches("date.*|time.*") ? argument : type;
    }
    if (type == null) {
      return null;
    }
    String sql = around.apply(sql(use, path, expression.value(), expression.place()));
    if (type.kind() != ColumnKind.DATETIME && type.kind() != ColumnKind.TIMESTAMP) {
      return new BoundValue(sql, type, columns);
    }
    ZonedSql zoned = zoned(expression.value(), use.table, use.alias(), zone);
    boolean inUtc = type.kind() == ColumnKind.TIMESTAMP || drawsOnInstantsAlone(plain, columns);
    try {
      if (inUtc || zoned.isInstant()) {
        String instant = around.apply(zoned.inUtc());
        if (!inUtc || !instant.equals(plain)) {
          noteZone(path);
        }
        return new BoundValue(instant, type.asTimestamp(), columns);
      }
      return new BoundValue(
          zoned.isMixed() ? ZonedSql.marked(sql, around.apply(zoned.inUtc())) : sql, type, columns);
    } catch (InvalidSqlException e) {
      problems.add(expression.place(), requireNonNull(e.getMessage()));
      return null;
    }
  }

  /** MySQL calls arithmetic on a TIMESTAMP a DATETIME. Documents show it in UTC, as the column. */
  private static boolean drawsOnInstantsAlone(String sql, List<Column> columns) {
    Set<ColumnKind> kinds = columns.stream().map(Column::kind).collect(toSet());
    return (kinds.contains(ColumnKind.TIMESTAMP) || sql.contains("FROM_UNIXTIME("))
        && !kinds.contains(ColumnKind.DATETIME)
        && !kinds.contains(ColumnKind.DATE);
  }

  private Field.@Nullable Scalar field(
      TableUse use, FieldSpec spec, String path, @Nullable BoundValue value) {
    if (value == null) {
      return null;
    }
    ObjectNode mapping =
        ValueMappings.of(
            value.type(), use.table.primaryKey().contains(value.type()), spec.mapping());
    boolean inArray =
        spec instanceof FieldSpec.Joined joined && joined.many() && joined.aggregate() == null;
    try {
      ValueFit.Encoding encoding =
          new ValueFit(value, mapping, inArray, zone, spec.timeZone()).encoding();
      if (encoding.revision() != null) {
        revisions.add(path, encoding.revision());
      }
      return new Field.Scalar(spec.name(), path, value.sql(), value.type(), mapping, encoding);
    } catch (Misfit e) {
      problems.add(spec.place(), e.about(path));
      return null;
    }
  }

  private void noteZone(String path) {
    revisions.add(path, "has SQL that runs in the time zone " + zone.getId());
  }

  private static Set<String> columns(SqlExpression expression, Table table, ColumnKind kind) {
    return expression.columns().stream()
        .filter(name -> table.column(name).orElseThrow().kind() == kind)
        .collect(toSet());
  }
}
