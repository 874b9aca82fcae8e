package io.searchsync.schema.model;

import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.definition.FieldSpec;
import io.searchsync.schema.definition.Located;
import io.searchsync.schema.definition.Source;
import io.searchsync.schema.key.Identity;
import io.searchsync.schema.key.KeyText;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Binds a definition to the live tables, noting every problem and going on where it can. */
public final class Binder {
  /** What a field and those above it say of its values. */
  private enum Showing {
    PLAIN,
    COUNTER,
    HIDDEN;

    Showing of(FieldSpec field) {
      return this == HIDDEN || field.traits().hidden()
          ? HIDDEN
          : field.traits().counter() ? COUNTER : this;
    }
  }

  /**
   * Where some fields stand.
   *
   * @param group the path from the row to their object, with a dot after each step
   */
  private record Scope(TableUse row, String group, Showing showing) {
    String path(FieldSpec field) {
      return (row.path.isEmpty() ? "" : row.path + ".") + group + field.name();
    }

    Scope inside(FieldSpec object) {
      return new Scope(row, group + object.name() + ".", showing.of(object));
    }
  }

  /**
   * A definition as it is bound.
   *
   * @param uses every use of a table, parents first
   * @param namedJoins the paths of the joins that SQL names as it would a column
   * @param lacksColumn whether one of the tables has no column of a name
   */
  public record Bound(
      Field.Branch root,
      Identity identity,
      @Nullable Column routing,
      List<TableUse> uses,
      List<Cascade> cascades,
      List<String> revisions,
      Set<String> namedJoins,
      boolean sqlDependsOnZone,
      BiPredicate<Source, String> lacksColumn) {}

  private final BindingProblems problems = new BindingProblems();
  private final Revisions revisions = new Revisions();
  private final Definition definition;
  private final Catalog catalog;
  private final Probe probe;
  private final TableFinder tables;
  private final NameResolver names;
  private final ValueBinder values;
  private final ConditionBinder conditions;
  private final OrderBinder orders;
  private final UseBinder uses;

  public Binder(Definition definition, Catalog catalog, ZoneId zone) {
    this.definition = definition;
    this.catalog = catalog;
    probe = new Probe(catalog.connection(), problems);
    tables = new TableFinder(definition, catalog, problems);
    names = new NameResolver(problems, definition.namedJoins());
    values = new ValueBinder(problems, probe, names, revisions, zone);
    conditions = new ConditionBinder(names, values, probe);
    orders = new OrderBinder(names, values, probe);
    uses =
        new UseBinder(tables, new JoinBinder(catalog, problems, probe, zone), problems, revisions);
  }

  /**
   * @throws InvalidDefinitionException with every problem found
   */
  public Bound bind() throws SQLException {
    Source source = definition.source();
    Table table = tables.find(source);
    if (table == null) {
      throw problems.toException();
    }
    tables.requireKey(table, source.place(), "so its rows have no identity or order");
    Identity identity = IdBinder.bind(table, definition.id(), problems);
    TableUse root = uses.root(table, source, identity.columns());
    List<Field> fields = row(new Scope(root, "", Showing.PLAIN), definition.fields());
    conditions.bind(root, source.where());
    Column routing = routing(root);
    List<Cascade> cascades = new CascadePlanner(catalog, problems, uses.all()).plan();
    problems.throwIfAny();
    return new Bound(
        new Field.Branch(
            "",
            "",
            new JoinedRows(List.of(root), Field.Form.ONE, List.of(), List.of(), null),
            fields,
            null,
            null,
            null),
        identity,
        routing,
        uses.all(),
        cascades,
        revisions.list(),
        names.namedJoins(),
        values.zoneMatters(),
        tables.lackingColumn());
  }

  private @Nullable Column routing(TableUse root) {
    Located<String> name = definition.routing();
    Column column =
        name == null ? null : problems.keyColumn(root.table, name.value(), name.place());
    if (name != null && column != null) {
      problems.requireKnownLabels(List.of(column), name.place());
      root.route(column);
    }
    return column;
  }

  /** The fields that a row shows. Its joins come first, since its SQL may name them. */
  private List<Field> row(Scope scope, List<FieldSpec> specs) throws SQLException {
    var branches = new HashMap<String, Field.Branch>();
    joins(scope, specs, branches);
    List<Field> fields = fields(scope, specs, branches);
    Pivot.merge(fields, probe);
    return fields;
  }

  private void joins(Scope scope, List<FieldSpec> specs, Map<String, Field.Branch> byPath)
      throws SQLException {
    for (FieldSpec spec : specs) {
      if (spec instanceof FieldSpec.Joined joined) {
        branch(scope, joined).ifPresent(branch -> byPath.put(branch.path(), branch));
      } else {
        joins(scope.inside(spec), spec.fields(), byPath);
      }
    }
  }

  private List<Field> fields(Scope scope, List<FieldSpec> specs, Map<String, Field.Branch> branches)
      throws SQLException {
    var fields = new ArrayList<Field>();
    for (FieldSpec spec : specs) {
      String path = scope.path(spec);
      Field field;
      if (spec instanceof FieldSpec.Value plain) {
        Operand value = values.value(scope.row(), scope.group(), path, plain.expression());
        scope
            .row()
            .names
            .add(new RowNames.Entry(scope.group() + spec.name(), path, false, null, value));
        field = scalar(scope.row(), scope.showing().of(spec), spec, path, value);
      } else if (spec instanceof FieldSpec.Group) {
        field =
            new Field.Group(
                spec.name(),
                path,
                fields(scope.inside(spec), spec.fields(), branches),
                spec.mapping());
      } else {
        field = branches.get(path);
      }
      if (field != null && scope.showing().of(spec) != Showing.HIDDEN) {
        fields.add(field);
      }
    }
    return List.copyOf(fields);
  }

  /** A hidden value's columns matter only once something names it. */
  private Field.@Nullable Scalar scalar(
      TableUse row, Showing showing, FieldSpec spec, String path, @Nullable Operand value) {
    if (value == null || showing == Showing.HIDDEN) {
      return null;
    }
    value.use(row, showing == Showing.COUNTER);
    return values.field(row, spec, path, value);
  }

  private Optional<Field.Branch> branch(Scope scope, FieldSpec.Joined spec) throws SQLException {
    String path = scope.path(spec);
    String name = scope.group() + spec.name();
    List<TableUse> chain = uses.join(scope.row(), spec, path);
    if (chain.isEmpty()) {
      scope.row().names.add(new RowNames.Entry(name, path, true, null, null));
      return Optional.empty();
    }
    TableUse use = chain.get(chain.size() - 1);
    Showing showing = scope.showing().of(spec);
    List<Field> fields = row(new Scope(use, "", showing), spec.fields());
    for (int i = 0; i < chain.size(); i++) {
      conditions.bind(chain.get(i), spec.sources().get(i).where());
    }
    uses.requireUnique(spec, chain);
    Operand value =
        spec.aggregate() != null
            ? values.aggregate(use, path, spec.aggregate())
            : spec.value() != null ? values.value(use, "", path, spec.value()) : null;
    Field.Scalar shown = scalar(use, showing, spec, path, value);
    String key = key(use, spec);
    JoinedRows rows = orders.bind(spec, chain, form(spec));
    // A row of a path is read once, whichever link rows lead to it.
    chain.forEach(
        step ->
            step.unseen |=
                rows.form().isAggregate() || (rows.form() == Field.Form.PATH && !step.equals(use)));
    scope.row().names.add(new RowNames.Entry(name, path, true, rows, value));
    return Optional.of(
        new Field.Branch(spec.name(), path, rows, fields, key, shown, spec.mapping()));
  }

  private @Nullable String key(TableUse use, FieldSpec.Joined spec) throws SQLException {
    Operand key = spec.key() == null ? null : values.value(use, "", use.path, spec.key());
    if (key == null) {
      return null;
    }
    key.select(use);
    String sql = KeyText.select(key.type(), key.sql());
    return key.type().kind() == ColumnKind.BINARY ? "CONVERT(" + sql + " USING utf8mb4)" : sql;
  }

  private static Field.Form form(FieldSpec.Joined spec) {
    if (spec.aggregate() != null) {
      return spec.aggregate().value().function().equals("COUNT")
          ? Field.Form.COUNT
          : Field.Form.TOTAL;
    }
    return switch (spec.kind()) {
      case ONE -> Field.Form.ONE;
      case MANY -> spec.key() == null ? Field.Form.ARRAY : Field.Form.KEYED;
      case ANCESTORS -> Field.Form.PATH;
    };
  }
}
