package io.searchsync.index;

import io.searchsync.config.BadInputException;

/** A request that is well formed, and that the index's present state rules out. */
public class Conflict extends BadInputException {
  public Conflict(String message) {
    super(message);
  }
}
