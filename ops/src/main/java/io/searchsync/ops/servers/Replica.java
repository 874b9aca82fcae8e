package io.searchsync.ops.servers;

import io.searchsync.ops.process.Await;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A server that replicates another from its first transaction, with parallel appliers, and takes no
 * writes.
 */
public final class Replica implements AutoCloseable {
  private final MySqlServer server;
  private final boolean gtids;
  private MySqlServer primary;

  public Replica(MySqlServer primary) {
    this.primary = primary;
    MySqlVersion version = primary.version();
    gtids = !version.isMariaDb() && first(primary, "SELECT @@gtid_mode").equals("ON");
    server = MySqlServer.launch(version, Tuning.LIGHT, options(version, gtids));
    setReadOnly(server, true);
    follow(primary);
  }

  /** For a server that is a replica, or may become one. */
  public static List<String> options(MySqlVersion version, boolean gtids) {
    var options =
        new ArrayList<>(
            List.of("--log-slave-updates=ON", "--relay-log=relay", "--relay-log-recovery=ON"));
    options.addAll(
        version.isMariaDb()
            ? List.of("--slave-parallel-threads=4")
            : List.of(
                "--slave-parallel-workers=4",
                "--loose-slave-parallel-type=LOGICAL_CLOCK",
                "--slave-preserve-commit-order=ON",
                "--gtid-mode=" + (gtids ? "ON" : "OFF"),
                "--enforce-gtid-consistency=" + (gtids ? "ON" : "OFF")));
    return options;
  }

  /** A former primary. */
  private Replica(MySqlServer server, MySqlServer primary) {
    this.server = server;
    this.primary = primary;
    gtids = true;
    follow(primary);
  }

  public MySqlServer server() {
    return server;
  }

  public int port() {
    return server.port();
  }

  /** Runs statements there, written in MySQL 8's words. */
  public void run(String sql) {
    try (SqlSession root = server.root()) {
      root.execute(server.version().wording(sql));
    }
  }

  public void follow(MySqlServer other) {
    primary = other;
    InetSocketAddress address = other.addressForPeers();
    String from =
        server.version().isMariaDb()
            ? "MASTER_USE_GTID = slave_pos"
            : gtids
                ? "SOURCE_AUTO_POSITION = 1"
                : "SOURCE_LOG_FILE = 'binlog.000001', SOURCE_LOG_POS = 4";
    run(
        "STOP REPLICA; CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_USER = 'root', SOURCE_CONNECT_RETRY = 1, %s; START REPLICA"
            .formatted(address.getHostString(), address.getPort(), from));
  }

  /** Applies each transaction that long after its commit. */
  public void delay(Duration time) {
    run(
        "STOP REPLICA; CHANGE REPLICATION SOURCE TO SOURCE_DELAY = %d; START REPLICA"
            .formatted(time.toSeconds()));
  }

  /** After a stop or a kill of the server. */
  public void start() {
    server.start();
    setReadOnly(server, true);
  }

  /** Returns once it has applied all that the primary has committed. */
  public void awaitCaughtUp() {
    String question;
    if (server.version().isMariaDb()) {
      question = "MASTER_GTID_WAIT('%s', 1) = 0".formatted(primary.transactions());
    } else if (gtids) {
      question = "WAIT_FOR_EXECUTED_GTID_SET('%s', 1) = 0".formatted(primary.transactions());
    } else {
      try (SqlSession root = primary.root()) {
        List<Map<String, Object>> files = root.rows("SHOW BINARY LOGS");
        Map<String, Object> last = files.get(files.size() - 1);
        question =
            server
                .version()
                .wording(
                    "SOURCE_POS_WAIT('%s', %s, 1) >= 0"
                        .formatted(last.get("Log_name"), last.get("File_size")));
      }
    }
    Await.until("the replica to catch up", () -> "1".equals(first(server, "SELECT " + question)));
  }

  /** Changes places with its primary, losing nothing, and gives that as a replica. Needs GTIDs. */
  public Replica takeOver() {
    setReadOnly(primary, true);
    awaitCaughtUp();
    run("STOP REPLICA; RESET REPLICA ALL");
    setReadOnly(server, false);
    return new Replica(/* server= */ primary, /* primary= */ server);
  }

  /** Changes it behind its primary's back, unseen by its own binlog. */
  public void unlogged(String database, String sql) {
    setReadOnly(server, false);
    try (SqlSession root = server.root()) {
      root.execute("USE `%s`; SET sql_log_bin = 0; %s".formatted(database, sql));
    } finally {
      setReadOnly(server, true);
    }
  }

  /** MariaDB has no setting that holds for root too. */
  private static void setReadOnly(MySqlServer server, boolean on) {
    try (SqlSession root = server.root()) {
      root.execute(
          "SET GLOBAL %s = %s"
              .formatted(
                  on && !server.version().isMariaDb() ? "super_read_only" : "read_only", on));
    }
  }

  private static String first(MySqlServer server, String query) {
    try (SqlSession root = server.root()) {
      return root.strings(query).get(0);
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
