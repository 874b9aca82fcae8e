package io.searchsync.schema.definition;

import io.searchsync.schema.sql.SqlExpression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a definition or one of its nodes draws on.
 *
 * @param database null for the configured one
 * @param join the parent's column, then this table's; empty for the root, or if a foreign key says
 */
public record Source(
    @Nullable String database,
    String table,
    String place,
    List<JoinPair> join,
    @Nullable Located<SqlExpression> where) {
  /** Two columns that must be equal. */
  public record JoinPair(String parent, String own, String place) {}
}
