package io.searchsync.schema.catalog;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table as the server describes it.
 *
 * @param engine null for a view
 * @param indexes in the server's own order
 * @param zeroDateDefault whether a column defaults to a date such as 0000-00-00
 * @param renamed for a name in lower case that no column has, the column that it means
 */
public record Table(
    TableName name,
    @Nullable String engine,
    List<Column> columns,
    List<Column> primaryKey,
    List<Index> indexes,
    List<ForeignKey> foreignKeys,
    boolean zeroDateDefault,
    Map<String, String> renamed) {

  /** MySQL's default mode refuses to alter a table that has zero dates. */
  private static final String ALLOW_ZERO_DATES =
      "SET SESSION sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION'; ";

  /** SQL for the user to run, for a change that leaves the rows alone, such as a new index. */
  public String alter(String change) {
    return alter(change, zeroDateDefault);
  }

  /** As {@link #alter}, for a change that copies the rows, any of which may hold a zero date. */
  public String rebuild(String change) {
    return alter(
        change,
        columns.stream().anyMatch(column -> column.dataType().matches("date|datetime|timestamp")));
  }

  private String alter(String change, boolean zeroDates) {
    return (zeroDates ? ALLOW_ZERO_DATES : "")
        + "ALTER TABLE "
        + name.quoted()
        + " "
        + change
        + ";";
  }

  /** The column of that name in any letter case, as MySQL finds it. */
  public Optional<Column> column(String name) {
    return find(columns, name)
        .or(
            () ->
                Optional.ofNullable(renamed.get(name.toLowerCase(Locale.ROOT)))
                    .flatMap(now -> find(columns, now)));
  }

  public Table withRenamed(Map<String, String> names) {
    return new Table(
        name, engine, columns, primaryKey, indexes, foreignKeys, zeroDateDefault, names);
  }

  /**
   * The first unique index of NOT NULL columns that are all among these. A primary key is first.
   */
  public Optional<Index> keyAmong(Collection<Column> candidates) {
    return indexes.stream()
        .filter(
            index ->
                index.unique()
                    && candidates.containsAll(index.columns())
                    && index.columns().stream().noneMatch(Column::nullable))
        .findFirst();
  }

  /**
   * The columns by which InnoDB orders the rows: the primary key, or what stands in for it. Or
   * none.
   */
  public List<Column> rowKey() {
    return keyAmong(columns).map(Index::columns).orElse(primaryKey);
  }

  /** Whether at most one row has any given values in these columns. */
  public boolean isUnique(Collection<Column> key) {
    return indexes.stream().anyMatch(index -> index.unique() && key.containsAll(index.columns()));
  }

  static Optional<Column> find(List<Column> columns, String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }
}
