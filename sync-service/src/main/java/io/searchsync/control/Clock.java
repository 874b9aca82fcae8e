package io.searchsync.control;

import java.util.concurrent.TimeUnit;

/** What makes ticks. They are microseconds, and each lies at least {@link #STEP} above the last. */
public interface Clock {
  long STEP = 1000;

  /** In the data folder: the highest tick that the instance has met, by any instance. */
  String HIGHEST_FILE = "highest-tick";

  /** Covers the ticks that were made and are not known here. */
  long MARGIN = TimeUnit.MINUTES.toMicros(1);

  /** The last tick that any instance has made. */
  long current();

  /**
   * Gives a new tick above {@code floor}, or 0 if the state has gone back or moved, and an era must
   * begin first.
   *
   * @param barrier whether someone waits for capture to pass it
   */
  long advance(boolean barrier, long floor);
}
