package io.searchsync.schema.document;

import static java.util.Objects.requireNonNull;

import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.Problem;
import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.definition.Located;
import io.searchsync.schema.definition.NamedJoins;
import io.searchsync.schema.key.Identity;
import io.searchsync.schema.model.Binder;
import io.searchsync.schema.model.BindingProblems;
import io.searchsync.schema.model.Cascade;
import io.searchsync.schema.model.Fingerprint;
import io.searchsync.schema.model.Mappings;
import io.searchsync.schema.model.NameResolver;
import io.searchsync.schema.model.TableUse;
import io.searchsync.schema.model.Watch;
import io.searchsync.schema.read.Dialect;
import io.searchsync.schema.read.DocumentReader;
import io.searchsync.schema.read.FanOut;
import io.searchsync.schema.read.KeyRanges;
import io.searchsync.schema.read.ReadOptions;
import io.searchsync.schema.read.RootQuery;
import io.searchsync.schema.read.RowFilter;
import io.searchsync.schema.sql.InvalidSqlException;
import io.searchsync.schema.sql.SqlExpression;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A definition bound to the live tables. Immutable and thread-safe. */
public final class DocumentModel {
  private final Definition definition;
  private final Binder.Bound bound;
  private final List<Watch> watches;
  private final ObjectNode mappings;
  private final ZoneId zone;
  private final String fingerprint;
  private final RootQuery query;
  private final DocumentReader reader;
  private final FanOut fanOut;
  private final KeyRanges ranges;

  private DocumentModel(
      Definition definition, Binder.Bound bound, ReadOptions options, Dialect dialect) {
    this.definition = definition.with(new NamedJoins(bound.namedJoins(), true));
    this.bound = bound;
    watches = bound.uses().stream().map(TableUse::watch).toList();
    mappings = Mappings.of(bound.root(), definition.mappings().value());
    zone = options.zone().normalized();
    fingerprint = Fingerprint.of(bound.uses(), bound.cascades(), zone, bound.revisions());
    query = new RootQuery(bound, options, dialect);
    reader = new DocumentReader(query, options);
    fanOut = new FanOut(bound.uses(), query);
    ranges = new KeyRanges(query);
  }

  /**
   * Checks the definition against the tables, reading none of their rows.
   *
   * @throws InvalidDefinitionException with every problem found
   */
  public static DocumentModel bind(Definition definition, Catalog catalog, ReadOptions options)
      throws SQLException {
    return new DocumentModel(
        definition,
        new Binder(definition, catalog, options.zone()).bind(),
        options,
        Dialect.of(catalog.connection()));
  }

  /** With the meaning that its names have got. */
  public Definition definition() {
    return definition;
  }

  public Table root() {
    return watches.get(0).table();
  }

  /** The routing column. A row in which it is NULL or empty has no routing. */
  public @Nullable Column routing() {
    return bound.routing();
  }

  /** Whether a change in a joined table can make a document come or go. */
  public boolean filtersByJoins() {
    return bound.root().use().filteredByJoins;
  }

  /** Whether the same rows have documents under both. */
  public boolean hasSameCondition(DocumentModel other) {
    return Objects.equals(bound.root().use().where, other.bound.root().use().where);
  }

  /**
   * Whether that definition differs from this one only by names that its columns no longer have.
   */
  public boolean isRenamingOf(Definition earlier) {
    Set<String> joins = earlier.namedJoins().paths();
    return joins.equals(definition.namedJoins().paths())
        && earlier.differsOnlyInNames(
            definition,
            bound
                .lacksColumn()
                .and(
                    (table, name) ->
                        joins.stream()
                            .noneMatch(
                                path ->
                                    path.substring(path.lastIndexOf('.') + 1)
                                        .equalsIgnoreCase(name))));
  }

  /** A fresh copy of the index's mappings. */
  public ObjectNode mappings() {
    return mappings.deepCopy();
  }

  /** Index settings that the mappings need, with flat keys. */
  public ObjectNode requiredSettings() {
    return Mappings.requiredSettings(mappings);
  }

  /**
   * Changes when DDL, the time zone or a release changed something that can change a document, and
   * only then.
   */
  public String fingerprint() {
    return fingerprint;
  }

  /** How values are written now that were written otherwise under an earlier fingerprint. */
  public List<String> revisionsSince(String earlierFingerprint) {
    return Fingerprint.covers(earlierFingerprint, bound.revisions())
        ? List.of()
        : bound.revisions();
  }

  /** Whether it uses a DATETIME column, or SQL that reads a clock, such as DATE of a TIMESTAMP. */
  public boolean dependsOnTimeZone() {
    return bound.sqlDependsOnZone()
        || watches.stream()
            .flatMap(watch -> watch.used().stream().mapToObj(watch.table().columns()::get))
            .anyMatch(column -> column.kind() == ColumnKind.DATETIME);
  }

  public List<Watch> watches() {
    return watches;
  }

  public List<Cascade> cascades() {
    return bound.cascades();
  }

  public DocumentReader reader() {
    return reader;
  }

  /**
   * Runs each query that syncing can need, whatever rows the tables hold.
   *
   * @throws InvalidDefinitionException with those that MySQL rejects
   */
  public void rehearse(Connection connection) throws SQLException {
    new Rehearsal(connection).run(this, query);
  }

  public FanOut fanOut() {
    return fanOut;
  }

  public KeyRanges ranges() {
    return ranges;
  }

  public Identity identity() {
    return query.identity;
  }

  /**
   * A user's condition on root rows, held to the rules of a definition's {@code where}.
   *
   * @throws InvalidDefinitionException if it breaks them
   */
  public RowFilter filter(String where) {
    try {
      BindingProblems problems = new BindingProblems();
      String sql =
          NameResolver.condition(
              problems,
              definition.namedJoins(),
              bound.root().use(),
              new Located<>(SqlExpression.parse(where), "where"),
              zone);
      problems.throwIfAny();
      return new RowFilter(requireNonNull(sql));
    } catch (InvalidSqlException e) {
      throw new InvalidDefinitionException(
          List.of(new Problem("where", requireNonNull(e.getMessage()))));
    }
  }
}
