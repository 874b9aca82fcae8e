package io.searchsync.ops.servers;

/** Where a server runs. Its port and data last until {@link #remove}. */
interface Host {
  void start();

  void stop();

  void kill();

  boolean isAlive();

  String logTail();

  void remove();
}
