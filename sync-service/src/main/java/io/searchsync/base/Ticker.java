package io.searchsync.base;

import java.time.Duration;

/** Elapsed time, which a test can move by hand. */
@FunctionalInterface
public interface Ticker {
  /** From an arbitrary start, as {@link System#nanoTime}. */
  long nanos();

  default Duration since(long earlierNanos) {
    return Duration.ofNanos(nanos() - earlierNanos);
  }
}
