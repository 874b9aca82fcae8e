package io.searchsync.ops.servers;

import io.searchsync.ops.process.Await;
import io.searchsync.ops.process.Loopback;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A real server on loopback. It keeps its port and its data until it is closed. */
public abstract class Server implements AutoCloseable {
  private final int port;
  private final @Nullable Host host;

  /** Without a host, it stands for a server that another process runs. */
  Server(int port, @Nullable Host host) {
    this.port = port;
    this.host = host;
  }

  abstract boolean answers();

  public final String host() {
    return Loopback.HOST;
  }

  public final int port() {
    return port;
  }

  /** Where another server, such as a replica, reaches this one. */
  public final InetSocketAddress addressForPeers() {
    return own()
        .addressForPeers()
        .orElseGet(() -> InetSocketAddress.createUnresolved(host(), port));
  }

  /** Starts the server after {@link #stop} or {@link #kill}, and waits until it answers. */
  public final void start() {
    Host own = own();
    own.start();
    String name = getClass().getSimpleName();
    Await.until(
        () -> name + " to answer. " + own.logTail(),
        Await.PATIENCE,
        () -> {
          if (!own.isAlive()) {
            throw new IllegalStateException(name + " exited. " + own.logTail());
          }
          return answers();
        });
  }

  public final Optional<ProcessHandle> process() {
    return own().process();
  }

  /** An orderly shutdown. */
  public final void stop() {
    own().stop();
  }

  /** A crash. */
  public final void kill() {
    own().kill();
    Await.until("port " + port + " to close", () -> !Loopback.accepts(port));
  }

  public final void restart() {
    stop();
    start();
  }

  /** Ends the server and deletes its data. */
  @Override
  public final void close() {
    own().remove();
  }

  private Host own() {
    if (host == null) {
      throw new IllegalStateException(
          "This server is shared. Start one of your own if you need to stop it.");
    }
    return host;
  }
}
