package io.searchsync.schema.sql;

/** A user's SQL is outside what a definition may hold. The message says why. */
public final class InvalidSqlException extends Exception {
  private static final long serialVersionUID = 1L;

  InvalidSqlException(String message) {
    super(message);
  }
}
