package io.searchsync.config;

import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param store where the service keeps its state: source (a schema on the server that it reads, and
 *     the default), embedded (the data folder, for one instance) or mysql (a schema on another
 *     server). With the last two it writes nothing to the source.
 * @param host for the store mysql, the server's host name. The schema is named by
 *     mysql.control-schema.
 * @param port its port
 * @param user the account to connect as
 * @param password its password
 * @param sslMode as mysql.ssl-mode
 * @param caCertificate as mysql.ca-certificate
 */
public record StateSettings(
    @Nullable Store store,
    @Nullable String host,
    @DefaultValue("3306") int port,
    @DefaultValue("") String user,
    @DefaultValue("") Secret password,
    MysqlLogin.@Nullable SslMode sslMode,
    @Nullable String caCertificate) {

  /** Written in lower case. */
  public enum Store {
    SOURCE,
    EMBEDDED,
    MYSQL;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public StateSettings {
    Require.that(
        host == null || store != null,
        "store",
        "is missing, though state.host is set; set it to mysql to keep the state there");
    if (store == Store.MYSQL) {
      Require.text(Objects.toString(host, ""), "host", "the MySQL server that holds the state");
    }
    if (host != null) {
      Require.address(host, port, "state");
      Require.text(user, "user", "the account for searchsync on state.host");
    }
  }

  public Store effectiveStore() {
    return Objects.requireNonNullElse(store, Store.SOURCE);
  }

  /** Whether the state is anywhere but on the source, which is then only read. */
  public boolean apart() {
    return effectiveStore() != Store.SOURCE;
  }

  /** Empty without a host. */
  public Optional<MysqlLogin> login() {
    return Optional.ofNullable(host)
        .map(
            named ->
                new MysqlLogin(
                    "state", "state", named, port, user, password, sslMode, caCertificate));
  }
}
