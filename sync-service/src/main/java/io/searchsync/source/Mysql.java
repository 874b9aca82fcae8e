package io.searchsync.source;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.DriverDataSource;
import io.searchsync.base.Failures;
import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.MysqlLogin;
import io.searchsync.config.MysqlSettings;
import io.searchsync.config.TrustedAuthority;
import io.searchsync.config.WriteSettings;
import io.searchsync.schema.SourceSession;
import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.schema.read.ReadOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.IsolationLevelDataSourceAdapter;

/** How to reach a MySQL server. Unless another is named, that is the source. */
public class Mysql {
  /** Guards nothing secret: the store holds public certificates. */
  public static final String TRUST_STORE_PASSWORD = "certificates";

  private static final Set<Integer> LOGIN_REFUSED =
      Set.of(1045, 1130, 1251, 1524, 1698, 1820, 1862, 3118, 3159, 3955);

  private final ConfigFile config;
  private final MysqlSettings settings;
  private final MysqlLogin login;
  private final @Nullable Path trustStore;

  public Mysql(ConfigFile config) {
    this(config, config.settings().mysql().login());
  }

  public Mysql(ConfigFile config, MysqlLogin login) {
    this.config = config;
    this.settings = config.settings().mysql();
    this.login = login;
    this.trustStore = login.caCertificate() == null ? null : writeTrustStore(login.caCertificate());
  }

  public MysqlLogin login() {
    return login;
  }

  /** Names the server too, unless it is the source. */
  Failures.Explained failure(SQLException cause) {
    String server =
        login.key().equals("mysql")
            ? "MySQL"
            : "MySQL at %s (%s)".formatted(login.address(), login.key());
    return new Failures.Explained(server + ": " + Failures.rootMessage(cause), cause);
  }

  public MysqlSettings settings() {
    return settings;
  }

  /** The driver and Debezium both want their authorities in a file. */
  public Optional<Path> trustStore() {
    return Optional.ofNullable(trustStore);
  }

  public String url() {
    return "jdbc:mysql://" + login.address() + "/";
  }

  public Properties properties(Duration socketTimeout) {
    var properties = new Properties();
    properties.putAll(SourceSession.DRIVER_PROPERTIES);
    properties.put("user", login.user());
    properties.put("password", login.password().value());
    properties.put("sslMode", login.effectiveSslMode().name());
    // Without TLS, the default authentication plugin needs the server's public key.
    properties.put("allowPublicKeyRetrieval", "true");
    properties.put("connectTimeout", "5000");
    properties.put("socketTimeout", Long.toString(socketTimeout.toMillis()));
    properties.put("useLocalSessionState", "true");
    properties.put("connectionAttributes", "program_name:searchsync");
    trustStore()
        .ifPresent(
            path -> {
              properties.put("trustCertificateKeyStoreUrl", path.toUri().toString());
              properties.put("trustCertificateKeyStoreType", "PKCS12");
              properties.put("trustCertificateKeyStorePassword", TRUST_STORE_PASSWORD);
            });
    return properties;
  }

  /**
   * A connection outside the pools.
   *
   * @throws BadInputException if the server answers but waiting would not help
   */
  public Connection connect() throws SQLException {
    Connection connection;
    try {
      connection = DriverManager.getConnection(url(), properties(Duration.ofSeconds(15)));
    } catch (SQLException e) {
      refuseIfMisconfigured(e);
      throw e;
    }
    try (Statement statement = connection.createStatement()) {
      statement.execute(SourceSession.readerSql(Pools.LONGEST_READ));
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** As {@link #connect}, for a command, which does not wait for the server. */
  public Connection connectNow() {
    try {
      return connect();
    } catch (SQLException e) {
      throw new BadInputException(
          "%s: cannot reach MySQL at %s (%s). Check host and port, and that it runs."
              .formatted(
                  config.place(login.key() + ".host"), login.address(), Failures.rootMessage(e)));
    }
  }

  private void refuseIfMisconfigured(SQLException failure) {
    if (LOGIN_REFUSED.contains(failure.getErrorCode())) {
      throw new BadInputException(
          "%s: MySQL at %s refused the login: %s. Check %4$s.user and %4$s.password (in quotes if it holds # or spaces), and that the account may connect from this host."
              .formatted(
                  config.place(login.key() + ".password"),
                  login.address(),
                  failure.getMessage(),
                  login.key()));
    }
    if (String.valueOf(failure.getMessage()).contains("SSL Connection required")) {
      throw new BadInputException(
          "%s: MySQL at %s does not offer TLS. Switch it on there, or set ssl-mode to preferred."
              .formatted(config.place(login.tlsKey() + ".ssl-mode"), login.address()));
    }
    if (Failures.causedBy(failure, GeneralSecurityException.class)) {
      throw new BadInputException(
          "%s: the certificate of MySQL at %s is not trusted: %s. Name the authority that signed it, and a host that it lists."
              .formatted(
                  config.place(login.tlsKey() + ".ca-certificate"),
                  login.address(),
                  Failures.rootMessage(failure)));
    }
    if (Failures.causedBy(failure, SSLException.class) && handshakeFailsAgain()) {
      throw new BadInputException(
          "%s: MySQL at %s offers only TLS that Java no longer speaks (%s). Give the server TLS 1.2, or on a trusted network set ssl-mode to disabled."
              .formatted(
                  config.place(login.tlsKey() + ".ssl-mode"),
                  login.address(),
                  Failures.rootMessage(failure)));
    }
  }

  /** A server with only old TLS may just hang up, as a network that is cut does once. */
  private boolean handshakeFailsAgain() {
    try (Connection unused = DriverManager.getConnection(url(), properties(Pools.ANSWER))) {
      return false;
    } catch (SQLException e) {
      return Failures.causedBy(e, SSLException.class);
    }
  }

  /**
   * Limits for reading documents. The zone is UTC unless set; {@link ServerChecks} holds the server
   * to that.
   */
  public ReadOptions readOptions() {
    WriteSettings write = config.settings().write();
    ZoneId zone = settings.timeZone() == null ? ZoneOffset.UTC : settings.timeZone();
    return new ReadOptions(
        zone, (int) write.maxDocumentSize().toBytes(), (int) write.maxBulkSize().toBytes());
  }

  public DocumentModel bind(Definition definition, Connection connection) throws SQLException {
    return DocumentModel.bind(
        definition, new Catalog(connection, settings.database()), readOptions());
  }

  private Path writeTrustStore(String file) {
    var store = TrustedAuthority.load(config, login.tlsKey() + ".ca-certificate", file);
    try {
      Path path = Files.createTempFile("searchsync-mysql-ca", ".p12");
      path.toFile().deleteOnExit();
      try (OutputStream out = Files.newOutputStream(path)) {
        store.store(out, TRUST_STORE_PASSWORD.toCharArray());
      }
      return path;
    } catch (IOException | GeneralSecurityException e) {
      throw new BadInputException(
          "Cannot write a trust store to the temporary folder (%s). Make java.io.tmpdir writable."
              .formatted(e.getMessage()));
    }
  }

  /** Connects on first use. */
  HikariDataSource pool(String name, int size, int isolation) {
    // The pool's own setting is skipped while it equals the level of its first connection, though
    // the server's default may have changed since.
    var source = new IsolationLevelDataSourceAdapter();
    source.setTargetDataSource(
        new DriverDataSource(url(), null, properties(Pools.ANSWER), null, null));
    source.setIsolationLevel(isolation);
    var pool = new HikariDataSource();
    pool.setPoolName(name);
    pool.setDataSource(source);
    pool.setConnectionInitSql(SourceSession.INIT_SQL);
    pool.setMaximumPoolSize(size);
    pool.setMinimumIdle(1);
    pool.setConnectionTimeout(8000);
    pool.setValidationTimeout(2000);
    pool.setInitializationFailTimeout(-1);
    return pool;
  }
}
