package io.searchsync.source;

import io.searchsync.schema.catalog.LockWaitException;
import io.searchsync.schema.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The tables that reads have found locked. Further reads of them fail at once, so that they hold
 * neither a thread that other indices need nor a metadata lock on the other tables of their join.
 */
public final class TableLocks {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(500);
  private static final int TIME_EXCEEDED = 3024;

  /** When each was last looked at, in nanoseconds. */
  private final Map<TableName, Long> locked = new ConcurrentHashMap<>();

  /** Costs nothing, unless one of the tables was locked when last seen. */
  public void requireFree(Connection connection, Collection<TableName> tables) throws SQLException {
    for (TableName table : tables) {
      Long seen = locked.get(table);
      if (seen != null) {
        long now = System.nanoTime();
        boolean ourLook = now - seen > BETWEEN_LOOKS.toNanos() && locked.replace(table, seen, now);
        if (!ourLook || isLocked(connection, table)) {
          throw new LockWaitException(table);
        }
        locked.remove(table);
      }
    }
  }

  public void note(TableName table) {
    locked.put(table, System.nanoTime());
  }

  /** Names the table for which a read has waited in vain, if that is still locked. */
  public SQLException blame(Connection connection, Collection<TableName> tables, SQLException wait)
      throws SQLException {
    for (TableName table : tables) {
      connection.rollback(); // Frees the tables that it did get.
      if (isLocked(connection, table)) {
        note(table);
        return new LockWaitException(table);
      }
    }
    return wait;
  }

  /** No lock wait can be set shorter than a second, hence the hint. MariaDB ignores it. */
  private static boolean isLocked(Connection connection, TableName table) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(
          "SELECT /*+ MAX_EXECUTION_TIME(100) */ 1 FROM " + table.quoted() + " LIMIT 0");
      return false;
    } catch (SQLException e) {
      // Any other fault, such as a dropped table, is for the read itself to meet.
      return e.getErrorCode() == TIME_EXCEEDED || e.getErrorCode() == LockWaitException.CODE;
    }
  }
}
