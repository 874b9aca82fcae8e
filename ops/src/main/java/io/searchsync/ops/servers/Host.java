package io.searchsync.ops.servers;

import java.net.InetSocketAddress;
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

  /** Where another server reaches this one, if not at its port on loopback. */
  default Optional<InetSocketAddress> addressForPeers() {
    return Optional.empty();
  }

  void remove();
}
