package io.searchsync.schema.model;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.catalog.UnreadableTableException;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.definition.FieldSpec;
import io.searchsync.schema.definition.Located;
import io.searchsync.schema.definition.Source;
import io.searchsync.schema.sql.Aggregate;
import io.searchsync.schema.sql.Ordering;
import io.searchsync.schema.sql.SqlExpression;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Binds a definition to the live tables, noting every problem and going on where it can. */
public final class Binder {
  private final Catalog catalog;
  private final BindingProblems problems;
  private final Revisions revisions = new Revisions();
  private final Probe probe;
  private final JoinBinder joins;
  private final ValueBinder values;
  private final List<TableUse> uses = new ArrayList<>();

  public Binder(Catalog catalog, BindingProblems problems, ZoneId zone) {
    this.catalog = catalog;
    this.problems = problems;
    this.probe = new Probe(catalog.connection(), problems);
    this.joins = new JoinBinder(catalog, problems, probe, zone);
    this.values = new ValueBinder(problems, probe, revisions, zone);
  }

  /** Every use of a table, parents first. */
  public List<TableUse> uses() {
    return List.copyOf(uses);
  }

  public List<String> revisions() {
    return revisions.list();
  }

  public boolean sqlDependsOnZone() {
    return values.zoneMatters();
  }

  public Field.@Nullable Branch root(Definition definition) throws SQLException {
    Table table = table(definition.source(), true);
    if (table == null) {
      return null;
    }
    TableUse use =
        add(
            table,
            definition.source(),
            "",
            null,
            new Join(table.primaryKey(), table.primaryKey(), Set.of()));
    return new Field.Branch(
        "",
        "",
        List.of(use),
        false,
        fields(use, definition.fields(), "", false),
        null,
        "",
        null,
        null,
        false);
  }

  private @Nullable Table table(Source source, boolean needsKey) throws SQLException {
    Table table;
    try {
      table =
          catalog.table(
              new TableName(
                  Objects.requireNonNullElse(source.database(), catalog.defaultDatabase()),
                  source.table()));
    } catch (UnreadableTableException e) {
      problems.add(source.place(), requireNonNull(e.getMessage()));
      return null;
    }
    if (table.engine() == null) {
      problems.add(
          source.place(),
          table.name()
              + " is a view, and the binlog has no changes for views. Name its tables, joined with `one` and `many`.");
      return null;
    }
    if (!table.engine().equalsIgnoreCase("InnoDB")) {
      problems.add(
          source.place(),
          table.name()
              + " uses "
              + table.engine()
              + ", which gives no consistent snapshot. Run: "
              // InnoDB refuses MyISAM's fixed row format.
              + table.rebuild("ROW_FORMAT = DYNAMIC, ENGINE = InnoDB"));
    }
    if (needsKey && table.primaryKey().isEmpty()) {
      problems.add(
          source.place(),
          table.name()
              + " has no primary key, so its rows have no identity or order. Run: "
              + table.rebuild("ADD PRIMARY KEY (...)"));
    }
    return table;
  }

  private TableUse add(
      Table table, Source source, String path, @Nullable TableUse parent, Join join)
      throws SQLException {
    TableUse use = new TableUse(uses.size(), table, path, source.place(), parent, join);
    uses.add(use);
    if (join.pairsTextWithInteger()) {
      revisions.add(path, "is joined only by text that is a whole number");
    }
    problems.requireKnownLabels(join.own(), source.place());
    Located<SqlExpression> where = source.where();
    List<Column> columns =
        where == null ? null : problems.columns(table, where.value(), where.place());
    if (where != null && columns != null) {
      use.select(columns);
      use.where = values.sql(use, path, where.value(), where.place());
      probe.type("1", use.from() + " WHERE " + use.where, where.place());
    }
    return use;
  }

  private List<Field> fields(TableUse use, List<FieldSpec> specs, String prefix, boolean inCounter)
      throws SQLException {
    List<Field> fields = new ArrayList<>();
    for (FieldSpec spec : specs) {
      String path = prefix + spec.name();
      boolean counter = inCounter || spec.counter();
      Field field =
          spec instanceof FieldSpec.Joined joined
              ? branch(use, joined, path, counter)
              : values.scalar(use, spec, path, ((FieldSpec.Value) spec).expression(), counter);
      if (field != null) {
        fields.add(field);
      }
    }
    return List.copyOf(fields);
  }

  private Field.@Nullable Branch branch(
      TableUse parent, FieldSpec.Joined spec, String path, boolean counter) throws SQLException {
    JoinBinder.Direction direction =
        spec.many() ? JoinBinder.Direction.TO_MANY : JoinBinder.Direction.TO_ONE;
    TableUse link =
        spec.through() == null ? null : join(parent, spec, spec.through(), path, direction);
    if (spec.through() != null && link == null) {
      return null;
    }
    TableUse use =
        link == null
            ? join(parent, spec, spec.source(), path, direction)
            : join(link, spec, spec.source(), path, JoinBinder.Direction.FROM_LINK);
    if (use == null) {
      return null;
    }
    List<TableUse> chain = link == null ? List.of(use) : List.of(link, use);
    Located<Aggregate> aggregate = spec.aggregate();
    if (aggregate != null) {
      chain.forEach(summed -> summed.aggregated = true);
      return new Field.Branch(
          spec.name(),
          path,
          chain,
          false,
          List.of(),
          values.aggregate(use, spec, path, aggregate, counter),
          "",
          null,
          null,
          aggregate.value().function().equals("COUNT"));
    }
    boolean single = !spec.many() && chain.stream().allMatch(step -> step.join.isExact());
    return new Field.Branch(
        spec.name(),
        path,
        chain,
        spec.many(),
        fields(use, spec.fields(), path + ".", counter),
        spec.value() == null ? null : values.scalar(use, spec, path, spec.value(), counter),
        single ? "" : order(use, spec),
        spec.limit(),
        spec.mapping(),
        false);
  }

  /** After a faulty join the table is still added, so that its fields are checked too. */
  private @Nullable TableUse join(
      TableUse parent,
      FieldSpec.Joined spec,
      Source source,
      String path,
      JoinBinder.Direction direction)
      throws SQLException {
    Table table = table(source, source.equals(spec.source()));
    if (table == null) {
      return null;
    }
    Join join = joins.bind(parent, table, source, direction);
    if (join != null && !spec.many() && !table.isUnique(join.own())) {
      problems.add(
          source.place(),
          "`one` needs a unique key on %s (%s), or the row chosen would be arbitrary. Add that key, or use `many` with `order-by` and `limit: 1`."
              .formatted(
                  table.name(), join.own().stream().map(Column::name).collect(joining(", "))));
    }
    return add(
        table,
        source,
        path,
        parent,
        join == null ? new Join(List.of(), List.of(), Set.of()) : join);
  }

  private String order(TableUse use, FieldSpec.Joined spec) throws SQLException {
    StringJoiner order = new StringJoiner(", ");
    List<Column> ordering = new ArrayList<>(use.table.primaryKey());
    Located<List<Ordering>> orderBy = spec.orderBy();
    if (orderBy != null) {
      for (Ordering term : orderBy.value()) {
        List<Column> columns = problems.columns(use.table, term.expression(), orderBy.place());
        if (columns != null) {
          ordering.addAll(columns);
          String sql = values.sql(use, use.path, term.expression(), orderBy.place());
          order.add(term.by(sql));
          probe.type(sql, use.from(), orderBy.place());
        }
      }
    }
    if (spec.limit() == null) {
      use.use(ordering, false);
    } else {
      use.select(ordering);
    }
    return order.add(use.primaryKey().list()).toString();
  }
}
