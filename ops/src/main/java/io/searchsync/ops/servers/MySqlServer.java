package io.searchsync.ops.servers;

import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Loopback;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * MySQL or MariaDB on UTC, with a row binlog, GTID off, and semi-sync available but off. The root
 * account has no password.
 */
public final class MySqlServer extends Server {
  /** Options that turn GTID on in MySQL. */
  public static final List<String> GTID =
      List.of("--gtid-mode=ON", "--enforce-gtid-consistency=ON", "--log-slave-updates=ON");

  private final MySqlVersion version;
  private @Nullable Replica mirror;

  MySqlServer(MySqlVersion version, int port, @Nullable Host host) {
    super(port, host);
    this.version = version;
  }

  /** Starts a light server of the selected version, with further mysqld options. */
  public static MySqlServer launch(List<String> options) {
    return launch(MySqlVersion.selected(), Tuning.LIGHT, options);
  }

  /** Starts a light server that offers TLS with this certificate. */
  public static MySqlServer launchWithTls(Certificates tls) {
    return launchWithTls(MySqlVersion.selected(), tls, List.of());
  }

  public static MySqlServer launchWithTls(
      MySqlVersion version, Certificates tls, List<String> options) {
    var all = new ArrayList<>(options);
    all.addAll(List.of("--ssl-cert=" + tls.certificate(), "--ssl-key=" + tls.key()));
    return launch(version, Tuning.LIGHT, all, tls.files());
  }

  public static MySqlServer launch(MySqlVersion version, Tuning tuning, List<String> options) {
    return launch(version, tuning, options, List.of());
  }

  private static MySqlServer launch(
      MySqlVersion version, Tuning tuning, List<String> options, List<Path> files) {
    int port = Loopback.freePort();
    var all = new ArrayList<>(ReadOnlyMode.ON && !version.isMariaDb() ? GTID : List.of());
    all.addAll(options);
    var server =
        new MySqlServer(version, port, MySqlHosts.create(version, tuning, port, all, files));
    server.start();
    return server;
  }

  /** Starts a light server of the selected version that can be read without writing to it. */
  public static MySqlServer launchWithGtids() {
    return launch(Replica.options(MySqlVersion.selected(), true));
  }

  /** Stands for whichever server a proxy on that port leads to. */
  public MySqlServer behind(int proxyPort) {
    return new MySqlServer(version, proxyPort, null);
  }

  /** Gives it a replica that services read instead, and that each of a test's writes waits for. */
  MySqlServer mirrored() {
    mirror = new Replica(this);
    return this;
  }

  Optional<Replica> mirror() {
    return Optional.ofNullable(mirror);
  }

  /** The GTIDs of all that it has committed. */
  public String transactions() {
    try (SqlSession root = root()) {
      return root.strings(
              version.isMariaDb() ? "SELECT @@gtid_binlog_pos" : "SELECT @@global.gtid_executed")
          .get(0)
          .replace("\n", "");
    }
  }

  public MySqlVersion version() {
    return version;
  }

  /** A new database with a name of its own, and an account for the service. */
  public Database createDatabase() {
    return createDatabase(Names.unique("db"));
  }

  public Database createDatabase(String name) {
    return new Database(this, name);
  }

  /** Root's SQL handle, in no database. */
  public SqlSession root() {
    return new SqlSession(this, "");
  }

  public String jdbcUrl(String database) {
    return "jdbc:mysql://%s:%d/%s".formatted(host(), port(), database);
  }

  /** A command line that opens this server in the mysql client. */
  public String clientCommand() {
    String client = "mysql";
    if (Command.find(client).isEmpty() && !ContainerHost.isAvailable()) {
      Path bundled = Installer.mysqld(version).resolveSibling(client);
      client = Files.isExecutable(bundled) ? bundled.toString() : client;
    }
    return "%s --no-defaults --default-character-set=utf8mb4 -h %s -P %d -u root"
        .formatted(client, host(), port());
  }

  Connection connect(String database) throws SQLException {
    return DriverManager.getConnection(
        jdbcUrl(database)
            + "?allowMultiQueries=true&allowPublicKeyRetrieval=true&sslMode=DISABLED"
            + "&tinyInt1isBit=false&yearIsDateType=false&rewriteBatchedStatements=true",
        "root",
        "");
  }

  @Override
  boolean answers() {
    try (Connection connection = connect("")) {
      return connection.isValid(5);
    } catch (SQLException notYet) {
      return false;
    }
  }
}
