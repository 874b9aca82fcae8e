package io.searchsync.schema.model;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.Table;
import java.util.List;

/**
 * A foreign key's action, which changes a watched table's rows with no binlog event.
 *
 * @param parent the table whose delete or update is in the binlog
 * @param onUpdate whether a change of the referenced columns sets it off
 * @param number the watch for {@link Reach#LINK}, the term's number for {@link Reach#REFERENCE}
 */
public record Cascade(
    Table parent,
    List<Column> referenced,
    boolean onDelete,
    boolean onUpdate,
    Reach reach,
    int number) {
  /** How to find the affected documents from the referenced values. */
  public enum Reach {
    /** As that watch does from its link, before and after the change. */
    LINK,
    /** By searching for {@link References#term} of the values before the change. */
    REFERENCE,
    /** Only a reconcile can. */
    UNKNOWN
  }
}
