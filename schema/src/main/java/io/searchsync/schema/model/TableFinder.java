package io.searchsync.schema.model;

import static java.util.Objects.requireNonNull;

import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.catalog.UnreadableTableException;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.definition.Source;
import io.searchsync.schema.sql.SqlExpression;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Finds the tables that a definition names, and refuses those that cannot be followed. */
final class TableFinder {
  private final Catalog catalog;
  private final BindingProblems problems;

  /** What one use of a table says of its columns' names holds for all its uses. */
  private final Map<TableName, Map<String, String>> renamed = new HashMap<>();

  private final Map<TableName, Table> found = new HashMap<>();

  TableFinder(Definition definition, Catalog catalog, BindingProblems problems) {
    this.catalog = catalog;
    this.problems = problems;
    definition
        .sources()
        .forEach(
            source ->
                renamed
                    .computeIfAbsent(name(source), unused -> new HashMap<>())
                    .putAll(source.renamed()));
  }

  /** Null with a problem noted. */
  @Nullable Table find(Source source) throws SQLException {
    Table table;
    try {
      table = catalog.table(name(source));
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
    source
        .renamed()
        .forEach(
            (before, after) -> {
              if (table.column(before).isEmpty() && table.column(after).isEmpty()) {
                var unused = problems.column(table, before, source.place(), List.of());
              }
            });
    found.put(name(source), table);
    return table.withRenamed(renamed.getOrDefault(name(source), Map.of()));
  }

  /**
   * @param need continues a sentence with what the key is for
   */
  void requireKey(Table table, String place, String need) {
    if (table.rowKey().isEmpty()) {
      problems.add(
          place,
          "%s has no primary key, nor a unique one of NOT NULL columns, %s. Run: %s"
              .formatted(table.name(), need, table.rebuild("ADD PRIMARY KEY (...)")));
    }
  }

  /**
   * Says whether one of the tables found so far has no column of a name. It keeps no connection.
   */
  BiPredicate<Source, String> lackingColumn() {
    Map<TableName, Table> tables = Map.copyOf(found);
    String database = catalog.defaultDatabase();
    return (source, column) ->
        SqlExpression.steps(column).size() == 1
            && Optional.ofNullable(tables.get(name(source, database)))
                .filter(table -> table.column(column).isEmpty())
                .isPresent();
  }

  private TableName name(Source source) {
    return name(source, catalog.defaultDatabase());
  }

  private static TableName name(Source source, String defaultDatabase) {
    return new TableName(
        Objects.requireNonNullElse(source.database(), defaultDatabase), source.table());
  }
}
