package io.searchsync.config;

import java.net.InetAddress;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** Where the API listens. These keys are Spring's, which would judge them only as it starts. */
public record Listener(
    @DefaultValue("127.0.0.1") InetAddress address, @DefaultValue("8080") int port) {
  public Listener {
    Require.between(port, 0, 65535, "port");
  }
}
