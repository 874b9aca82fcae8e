package io.searchsync.write;

import io.searchsync.runtime.Failures;

/** The generation was retired, so work for it is to be dropped. */
public final class GenerationGone extends Failures.Explained {
  public GenerationGone(long generation) {
    super("Generation " + generation + " was retired.");
  }
}
