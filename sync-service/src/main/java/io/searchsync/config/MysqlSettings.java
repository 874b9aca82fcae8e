package io.searchsync.config;

import java.time.ZoneId;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param host the host name of the server whose binlog and tables are read. It may be a replica
 *     unless state.store is source.
 * @param port its port
 * @param database the database of tables that definitions name without one
 * @param user the account to connect as
 * @param password its password
 * @param controlSchema the schema in which the service keeps its state, unless that is embedded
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
    MysqlLogin.@Nullable SslMode sslMode,
    @Nullable String caCertificate,
    @DefaultValue ReplicaSettings replica) {

  public MysqlSettings {
    Require.address(host, port, "mysql");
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

  public MysqlLogin login() {
    return new MysqlLogin("mysql", "mysql", host, port, user, password, sslMode, caCertificate);
  }

  /** Empty if no replica is named for scans. */
  public Optional<MysqlLogin> replicaLogin() {
    return Optional.ofNullable(replica.host())
        .map(
            named ->
                new MysqlLogin(
                    "mysql.replica",
                    "mysql",
                    named,
                    Objects.requireNonNullElse(replica.port(), port),
                    Objects.requireNonNullElse(replica.user(), user),
                    Objects.requireNonNullElse(replica.password(), password),
                    sslMode,
                    caCertificate));
  }
}
