package io.searchsync.config;

import org.jspecify.annotations.Nullable;

/**
 * How to reach one MySQL server.
 *
 * @param key the section of the settings that names the server, for messages
 * @param tlsKey likewise, the section that has its TLS settings
 */
public record MysqlLogin(
    String key,
    String tlsKey,
    String host,
    int port,
    String user,
    Secret password,
    @Nullable SslMode sslMode,
    @Nullable String caCertificate) {

  /** Connector/J's modes. */
  public enum SslMode {
    DISABLED,
    PREFERRED,
    REQUIRED,
    VERIFY_CA,
    VERIFY_IDENTITY
  }

  public String address() {
    return host + ":" + port;
  }

  public SslMode effectiveSslMode() {
    if (sslMode != null) {
      return sslMode;
    }
    return caCertificate == null ? SslMode.PREFERRED : SslMode.VERIFY_IDENTITY;
  }
}
