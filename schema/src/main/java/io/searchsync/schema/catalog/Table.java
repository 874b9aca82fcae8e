package io.searchsync.schema.catalog;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table as the server describes it.
 *
 * @param engine null for a view
 */
public record Table(
    TableName name,
    @Nullable String engine,
    List<Column> columns,
    List<Column> primaryKey,
    List<Index> indexes,
    List<ForeignKey> foreignKeys) {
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
