package io.searchsync.schema.catalog;

import java.util.List;

/** A foreign key, whose columns pair up with the referenced ones in order. */
public record ForeignKey(
    String name,
    List<Column> columns,
    TableName parent,
    List<String> referenced,
    Action onDelete,
    Action onUpdate) {
  /** What happens to the rows that refer to a deleted or changed one. */
  public enum Action {
    NONE,
    CASCADE,
    SET_NULL
  }
}
