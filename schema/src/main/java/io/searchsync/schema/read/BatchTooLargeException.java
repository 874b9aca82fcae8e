package io.searchsync.schema.read;

/** Several rows cannot be read together, for their size or for one bad value. Read fewer. */
public final class BatchTooLargeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  BatchTooLargeException(String message) {
    super(message, null, true, false);
  }
}
