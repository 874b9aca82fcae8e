package io.searchsync.config;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * @param host a replica of mysql.host, on which loads and passes then scan. It is reached with the
 *     same TLS settings.
 * @param port its port; by default mysql.port
 * @param user the account to connect as; by default mysql.user
 * @param password its password; by default mysql.password
 */
public record ReplicaSettings(
    @Nullable String host,
    @Nullable Integer port,
    @Nullable String user,
    @Nullable Secret password) {

  public ReplicaSettings {
    if (host != null) {
      Require.address(host, Objects.requireNonNullElse(port, 1), "mysql.replica");
    }
    Require.that(
        host != null || (port == null && user == null && password == null),
        "host",
        "is missing; set it to the replica that loads and passes are to scan");
  }
}
