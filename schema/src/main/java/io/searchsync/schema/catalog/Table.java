package io.searchsync.schema.catalog;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table as the server describes it.
 *
 * @param engine null for a view
 * @param zeroDateDefault whether a column defaults to a date such as 0000-00-00
 */
public record Table(
    TableName name,
    @Nullable String engine,
    List<Column> columns,
    List<Column> primaryKey,
    List<Index> indexes,
    List<ForeignKey> foreignKeys,
    boolean zeroDateDefault) {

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
    return find(columns, name);
  }

  /** Whether at most one row has any given values in these columns. */
  public boolean isUnique(Collection<Column> key) {
    return indexes.stream().anyMatch(index -> index.unique() && key.containsAll(index.columns()));
  }

  static Optional<Column> find(List<Column> columns, String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }
}
