package io.searchsync.base;

import java.time.Duration;

/**
 * Work repeated on a thread of its own while the service runs. While it throws, every index is
 * stalled with the cause.
 */
public interface Chore {
  /** For the log, as in "Held up in dropping old generations". */
  String activity();

  Duration rest();

  void run() throws Exception;

  /** If false, only instances with the role {@code jobs} run it. Several may, at once. */
  default boolean onEveryInstance() {
    return false;
  }

  default Holdups.Rank rank() {
    return Holdups.Rank.WORK;
  }
}
