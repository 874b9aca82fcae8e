package io.searchsync.config;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param host the primary's host name
 * @param port the primary's port
 * @param database the database of tables that definitions name without one
 * @param user the account to connect as
 * @param password its password
 * @param controlSchema the schema on the primary in which the service keeps its state
 * @param timeZone what DATETIME columns mean, and where expressions run; needed only if the server
 *     is not on UTC
 * @param sslMode disabled, preferred, required, verify-ca or verify-identity; verify-identity if
 *     ca-certificate is set, else preferred
 * @param caCertificate PEM file of the authority that signed the server's certificate
 */
public record MysqlSettings(
    @DefaultValue("127.0.0.1") String host,
    @DefaultValue("3306") int port,
    @DefaultValue("") String database,
    @DefaultValue("") String user,
    @DefaultValue("") Secret password,
    @DefaultValue("searchsync") String controlSchema,
    @Nullable ZoneId timeZone,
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

  public MysqlSettings {
    Require.that(
        host.matches("[\\w.\\-]+|\\[[\\p{XDigit}:.]+]"),
        "host",
        "must be a host name or address alone; the port goes in mysql.port");
    Require.between(port, 1, 65535, "port");
    Require.text(database, "database", "the database that holds your tables");
    Require.text(user, "user", "the MySQL account for searchsync");
    Require.that(
        controlSchema.matches("[a-z0-9_]{1,64}"),
        "control-schema",
        "may hold up to 64 lower-case letters, digits and underscores");
    Require.that(
        !controlSchema.equalsIgnoreCase(database),
        "control-schema",
        "is the same as mysql.database; name a schema of its own, since searchsync writes to it");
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
