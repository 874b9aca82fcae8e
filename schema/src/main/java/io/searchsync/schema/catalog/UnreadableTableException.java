package io.searchsync.schema.catalog;

/** A table does not exist, or the account may not read it. The message gives the cure. */
public final class UnreadableTableException extends Exception {
  private static final long serialVersionUID = 1L;
  private final boolean denied;

  UnreadableTableException(String message, boolean denied) {
    super(message);
    this.denied = denied;
  }

  /** True if the table may exist, but a grant is missing. */
  public boolean denied() {
    return denied;
  }
}
