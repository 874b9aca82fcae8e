package io.searchsync.ops.servers;

import java.util.Optional;

/** Where a server runs. Its port and data last until {@link #remove}. */
interface Host {
  void start();

  void stop();

  void kill();

  boolean isAlive();

  String logTail();

  /** Empty inside a container. */
  default Optional<ProcessHandle> process() {
    return Optional.empty();
  }

  void remove();
}
