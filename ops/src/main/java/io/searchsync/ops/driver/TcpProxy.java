package io.searchsync.ops.driver;

import static io.searchsync.ops.process.Await.unchecked;

import io.searchsync.ops.process.Await;
import io.searchsync.ops.process.Loopback;
import java.io.Closeable;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A network between a client and a server on loopback, which a test can break. */
public final class TcpProxy implements AutoCloseable {
  private enum Mode {
    FORWARD,
    CUT,
    BLACKHOLE
  }

  private final ServerSocket listener = unchecked(() -> Loopback.listen(Loopback.freePort()));
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private volatile int targetPort;
  private volatile Mode mode = Mode.FORWARD;
  private volatile Duration delay = Duration.ZERO;

  public TcpProxy(int targetPort) {
    this.targetPort = targetPort;
    Daemons.POOL.execute(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Closes every connection, and each new one at once. */
  public synchronized void cut() {
    mode = Mode.CUT;
    links.forEach(Link::close);
  }

  /**
   * Drops all traffic and leaves the sockets open. These connections stay silent for ever, as after
   * a firewall has forgotten them: only those made after {@link #restore} work.
   */
  public synchronized void blackhole() {
    mode = Mode.BLACKHOLE;
    links.forEach(link -> link.silent = true);
  }

  /** Drops the traffic of one connection: the one that the server sees coming from this port. */
  public void blackhole(int sourcePort) {
    links.stream()
        .filter(link -> link.server.getLocalPort() == sourcePort)
        .forEach(link -> link.silent = true);
  }

  /** Holds back each piece of data, in both directions. */
  public void delay(Duration each) {
    delay = each;
  }

  /** Closes every connection and sends new ones to another server, as a failover does. */
  public synchronized void redirect(int port) {
    cut();
    targetPort = port;
    restore();
  }

  /**
   * Sends new connections to another server and leaves the old ones alone, as a change in DNS does.
   */
  public void repoint(int port) {
    targetPort = port;
  }

  public synchronized void restore() {
    mode = Mode.FORWARD;
    delay = Duration.ZERO;
  }

  @Override
  public void close() {
    closeQuietly(listener);
    cut();
  }

  private void accept() {
    try {
      while (true) {
        admit(new Link(listener.accept()));
      }
    } catch (IOException closed) {
      // The proxy was closed.
    }
  }

  private synchronized void admit(Link link) {
    links.add(link);
    if (mode == Mode.CUT) {
      link.close();
    } else if (mode == Mode.BLACKHOLE) {
      link.silent = true;
    } else {
      link.connect();
    }
  }

  private static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      // It is of no more use either way.
    }
  }

  private final class Link {
    private final Socket client;
    private final Socket server = new Socket();
    private volatile boolean silent;

    Link(Socket client) {
      this.client = client;
    }

    void connect() {
      try {
        server.connect(Loopback.address(targetPort));
        Daemons.POOL.execute(() -> pump(client, server));
        Daemons.POOL.execute(() -> pump(server, client));
      } catch (IOException refused) {
        close();
      }
    }

    private void pump(Socket from, Socket to) {
      byte[] buffer = new byte[1 << 16];
      try {
        to.setTcpNoDelay(true);
        int length;
        while ((length = from.getInputStream().read(buffer)) >= 0) {
          if (!delay.isZero()) {
            Await.pause(delay);
          }
          if (!silent) {
            to.getOutputStream().write(buffer, 0, length);
          }
        }
      } catch (IOException broken) {
        // Passed on below, like an orderly close.
      }
      if (!silent) {
        close();
      }
    }

    void close() {
      closeQuietly(client);
      closeQuietly(server);
      links.remove(this);
    }
  }
}
