package io.searchsync.ops.process;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ThreadLocalRandom;

/** Ports on the only address that anything here listens on. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  private Loopback() {}

  /**
   * A free port below the range that the system gives to outgoing connections, one of which could
   * otherwise take it while its server is starting or down.
   */
  public static int freePort() {
    for (int attempt = 1; ; attempt++) {
      try (var socket = listen(ThreadLocalRandom.current().nextInt(12_000, 32_000))) {
        return socket.getLocalPort();
      } catch (IOException taken) {
        if (attempt == 100) {
          throw new IllegalStateException("Found no free port on " + HOST, taken);
        }
      }
    }
  }

  public static InetSocketAddress address(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  public static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 200, InetAddress.getLoopbackAddress());
  }

  public static boolean accepts(int port) {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException refused) {
      return false;
    }
  }
}
