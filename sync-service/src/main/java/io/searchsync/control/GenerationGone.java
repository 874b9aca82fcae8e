package io.searchsync.control;

import io.searchsync.base.Failures;

/** The generation was retired, so work for it is to be dropped. */
public final class GenerationGone extends Failures.Explained {
  public GenerationGone(long generation) {
    super("Generation " + generation + " was retired.");
  }
}
