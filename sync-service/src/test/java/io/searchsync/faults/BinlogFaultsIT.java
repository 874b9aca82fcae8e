package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.config.ConfigFile;
import io.searchsync.ops.driver.TcpProxy;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.samples.Numbers;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.ops.servers.ReadOnlyMode;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.ops.servers.SqlSession;
import io.searchsync.source.BinlogRetention;
import io.searchsync.source.Mysql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What can happen to one MySQL server. None of it needs a reindex. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class BinlogFaultsIT {
  private static MySqlServer mysql;
  private static TcpProxy network;
  private static Installation sync;
  private static Database database;

  @BeforeAll
  static void start() {
    mysql =
        MySqlServer.launch(
            List.of(
                MySqlVersion.selected() == MySqlVersion.MYSQL_5_7
                    ? "--expire-logs-days=1"
                    : "--binlog-expire-logs-seconds=86400"));
    network = new TcpProxy(mysql.port());
    database = mysql.createDatabase();
    Installation.createGoods(database, 1000);
    sync = new Installation(database, SharedServers.search());
    sync.service.through(network);
    sync.start();
  }

  @AfterEach
  void recovers() {
    network.restore();
    sync.assertRecovers();
    assertThat(sync.jobs("reindex")).hasSize(1);
  }

  @AfterAll
  static void stop() {
    sync.close();
    network.close();
    mysql.close();
  }

  @Test
  @Order(1)
  void theRetentionIsTheSettingUntilAPurgeShowsBetter() throws SQLException {
    var source = new Mysql(ConfigFile.read(sync.service.configFile(), Map.of()));
    try (Connection connection = source.connect()) {
      var retention = new BinlogRetention(source);
      assertThat(retention.seconds(connection)).isEqualTo(86_400);
      sync.service.await(
          "the metric", () -> sync.gauge("searchsync_binlog_retention_seconds") == 86_400);

      sync.shop.sync();
      long before = database.number("SELECT UNIX_TIMESTAMP()");
      purge();
      long after = database.number("SELECT UNIX_TIMESTAMP()");

      connection.createStatement().execute("SET timestamp = " + (after + 500));
      assertThat(retention.seconds(connection)).isBetween(500L, 500 + after - before);
    }
  }

  @Test
  void theBinlogIsPurgedPastThePosition() {
    network.cut();
    sync.change(0);
    purge();
    sync.assertStalls("MySQL");
    network.restore();

    sync.assertRecoversByRepair();
    assertThat(sync.passes().get(0)).contains("stored position");
  }

  @Test
  void writesToOtherTablesMoveThePosition() {
    List<String> passes = sync.passes();
    database.execute("CREATE TABLE unwatched (id INT PRIMARY KEY); FLUSH BINARY LOGS");
    database.execute("INSERT INTO unwatched SELECT n FROM " + Numbers.table(5000));
    List<String> files = database.strings("SHOW BINARY LOGS");
    String stored = "SELECT binlog_file FROM capture";
    sync.service.await(
        "the position to reach the new file",
        () -> sync.shop.state().strings(stored).contains(files.get(files.size() - 1)));

    network.cut();
    Await.until("the purge", () -> purgeTo(files.get(files.size() - 1)));
    sync.change(1);
    network.restore();

    sync.assertRecovers();
    assertThat(sync.passes()).isEqualTo(passes);
  }

  @Test
  void theServerCrashes() {
    List<String> passes = sync.passes();
    sync.change(2);
    mysql.kill();
    try {
      sync.assertStalls("MySQL");
    } finally {
      mysql.start();
    }
    sync.reconnect();
    sync.change(3);

    sync.assertRecovers();
    // Without a commit of its own there, the service cannot tell that the server has lost none.
    assertThat(sync.passes()).hasSize(passes.size() + (ReadOnlyMode.ON ? 1 : 0));
  }

  @Test
  @Tag("state-on-source")
  void aBackupIsRestoredUnderTheRunningService() {
    Runnable restore = backUp("early");
    sync.change(4);
    sync.assertRecovers();

    network.cut();
    restore.run();
    sync.change(5);
    network.restore();
    sync.assertRecoversByRepair();
  }

  @Test
  @Tag("state-on-source")
  void aBackupIsRestoredWhileTheServiceIsDown() {
    Runnable restore = backUp("late");
    sync.change(6);
    sync.assertRecovers();

    sync.service.stop();
    restore.run();
    sync.change(7);
    sync.service.start();
    sync.assertRecoversByRepair();
  }

  @Test
  @Tag("long")
  void oneReadIsLostAndEverythingElseGetsThrough() {
    try (SqlSession blocker = database.newSession()) {
      blocker.execute("LOCK TABLES goods WRITE; " + Installation.change(8, 20));
      String waiting =
          "SELECT SUBSTRING_INDEX(HOST, ':', -1) FROM information_schema.PROCESSLIST WHERE STATE LIKE 'Waiting for table%'";
      sync.service.await("a read to wait for the lock", () -> !database.strings(waiting).isEmpty());
      database.strings(waiting).forEach(port -> network.blackhole(Integer.parseInt(port)));
    }
  }

  /**
   * Copies both schemas, and gives what puts them back as a file-level restore does: unseen by the
   * binlog.
   */
  private static Runnable backUp(String name) {
    network.cut();
    Await.until(
        "the service's sessions to end",
        () ->
            database.number(
                    "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE USER = ? AND COMMAND NOT LIKE 'Binlog%'",
                    database.user())
                == 0);
    List<String> tables =
        database.strings(
            "SELECT CONCAT(TABLE_SCHEMA, '.', TABLE_NAME) FROM information_schema.TABLES WHERE TABLE_SCHEMA IN (?, ?)",
            database.name(),
            database.controlSchema());
    unlogged("CREATE DATABASE " + name);
    tables.forEach(
        table ->
            unlogged("CREATE TABLE %s.`%s` AS SELECT * FROM %s".formatted(name, table, table)));
    network.restore();
    return () ->
        tables.forEach(
            table ->
                unlogged(
                    "DELETE FROM %s; INSERT INTO %s SELECT * FROM %s.`%s`"
                        .formatted(table, table, name, table)));
  }

  private static void unlogged(String sql) {
    try (SqlSession session = database.newSession()) {
      session.execute("SET sql_log_bin = 0, foreign_key_checks = 0; " + sql);
    }
  }

  private static void purge() {
    database.execute("FLUSH BINARY LOGS");
    List<String> files = database.strings("SHOW BINARY LOGS");
    Await.until("the purge", () -> purgeTo(files.get(files.size() - 1)));
  }

  /** The server keeps a file until it has noticed that its reader is gone. */
  private static boolean purgeTo(String file) {
    database.execute("PURGE BINARY LOGS TO '" + file + "'");
    return database.strings("SHOW BINARY LOGS").get(0).equals(file);
  }
}
