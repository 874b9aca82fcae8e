package io.searchsync.schema.definition;

import io.searchsync.schema.sql.Ordering;
import io.searchsync.schema.sql.SqlExpression;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one table that a definition draws on.
 *
 * @param database null for the configured one
 * @param join the parent's column, then this table's; empty for the root, or if a foreign key says
 * @param split what separates the ids that the parent's column lists
 * @param renamed each column's name in lower case, and the name that it is to get
 */
public record Source(
    @Nullable String database,
    String table,
    String place,
    List<JoinPair> join,
    @Nullable Located<String> split,
    @Nullable Located<SqlExpression> where,
    @Nullable Located<List<Ordering>> orderBy,
    Map<String, String> renamed) {

  /** Two columns that must be equal. */
  public record JoinPair(String parent, String own, String place) {}

  public boolean namesSameTable(Source other) {
    return table.equals(other.table) && Objects.equals(database, other.database);
  }
}
