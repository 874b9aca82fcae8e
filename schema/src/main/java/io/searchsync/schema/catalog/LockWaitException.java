package io.searchsync.schema.catalog;

import java.sql.SQLException;

/** MySQL gave up waiting for another session's lock on a table. */
public final class LockWaitException extends SQLException {
  /** MySQL's code for this error, whose message names no table. */
  public static final int CODE = 1205;

  private static final long serialVersionUID = 1L;

  private final transient TableName table;

  public LockWaitException(TableName table) {
    super(
        "the table %s is locked by another session, as by LOCK TABLES or by DDL that waits. If that lasts, find the session with SHOW PROCESSLIST and end it."
            .formatted(table),
        "HY000",
        CODE);
    this.table = table;
  }

  public TableName table() {
    return table;
  }
}
