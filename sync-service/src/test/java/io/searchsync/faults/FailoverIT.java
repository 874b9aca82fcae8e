package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.HeldBulk;
import io.searchsync.ops.driver.SearchProxy;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.driver.TcpProxy;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.ops.servers.SharedServers;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A replica takes over, and lacks changes that the index already has. */
@Tag("state-on-source")
class FailoverIT {
  @Test
  void theIndexFollowsTheNewPrimary() {
    Together.run(() -> failOver(false, true), () -> failOver(true, false));
  }

  /**
   * @param crash whether the old primary dies, or stays up read-only with the service's connections
   *     open
   */
  private static void failOver(boolean gtid, boolean crash) {
    boolean mariadb = MySqlVersion.selected().isMariaDb();
    List<String> options = gtid && !mariadb ? MySqlServer.GTID : List.of();
    try (var primary = MySqlServer.launch(options);
        var replica = MySqlServer.launch(gtid ? options : List.of("--log-slave-updates=OFF"));
        var name = new TcpProxy(primary.port());
        var search = new SearchProxy(SharedServers.search());
        // The index is always judged by the replica's rows.
        var sync = new Installation(replica.createDatabase(), SharedServers.search())) {
      Database promoted = sync.database;
      Database old = primary.createDatabase(promoted.name());
      old.execute("ALTER USER %s IDENTIFIED BY '%s'".formatted(old.user(), promoted.password()));
      replicate(old, promoted, gtid);
      Installation.createGoods(old, 100);
      sync.service
          .set("searchsync.reconcile.settle-time", "1s")
          .through(name)
          .through(search)
          .start();
      sync.shop.sync();
      old.execute("CREATE TABLE caught_up (id INT PRIMARY KEY)");
      Await.until(
          "the replica to catch up",
          () -> !promoted.strings("SHOW TABLES LIKE 'caught_up'").isEmpty());
      if (!gtid) {
        assertIsRefusedAsASource(promoted);
      }
      promoted.execute(MySqlVersion.selected().wording("STOP REPLICA"));

      old.execute(Installation.change(0, 20));
      sync.shop.sync();
      assertThat(sync.shop.search.ids(sync.index)).contains("-1").doesNotContain("1");
      HeldBulk late = search.holdNextBulk();
      // This write is still on its way when the reconcile finds its document right.
      old.execute(
          "SET sql_log_bin = 0; UPDATE goods SET price = 7 WHERE id = 99; SET sql_log_bin = 1");
      sync.shop.admin().post(sync.shop.path("/resync"), "{\"ids\": [99]}");
      late.awaitArrival();

      if (crash) {
        primary.kill();
        sync.assertStalls("MySQL");
        name.redirect(replica.port());
      } else {
        old.execute("SET GLOBAL read_only = ON");
        sync.assertStalls("MySQL");
        name.repoint(replica.port());
      }
      sync.change(1);
      sync.service.await("the failover's reconcile", () -> reconciled(promoted));
      late.release();
      sync.service.await(
          "the late write to be undone",
          () ->
              sync.shop.search.document(sync.index, "99").orElseThrow().path("price").asInt() == 0);

      sync.assertRecoversByRepair();
      assertThat(sync.passes()).isNotEmpty();
      sync.change(2);
      sync.assertRecovers();
      assertThat(sync.shop.status().path("generations")).hasSize(1);
    }
  }

  private static void assertIsRefusedAsASource(Database replica) {
    replica.execute("SET GLOBAL read_only = ON");
    try (var direct = new Service(replica, SharedServers.search())) {
      assertThat(direct.launch().awaitExit()).isEqualTo(1);
      assertThat(direct.log())
          .containsPattern("log_(replica|slave)_updates=OFF")
          .contains("is a replica")
          .doesNotContain("read_only = OFF");
    }
    replica.execute("SET GLOBAL read_only = OFF");
  }

  private static boolean reconciled(Database promoted) {
    return promoted.number(
            "SELECT COUNT(*) FROM %s.job WHERE kind = 'reconcile' AND state = 'SUCCEEDED'"
                .formatted(promoted.controlSchema()))
        > 0;
  }

  /** From now on: both servers have the empty database and the account already. */
  private static void replicate(Database source, Database replica, boolean gtid) {
    List<Map<String, Object>> logs = source.rows("SHOW BINARY LOGS");
    Map<String, Object> head = logs.get(logs.size() - 1);
    String from =
        "SOURCE_LOG_FILE = '%s', SOURCE_LOG_POS = %s"
            .formatted(head.get("Log_name"), head.get("File_size"));
    InetSocketAddress address = source.server().addressForPeers();
    String change =
        "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_USER = 'root', "
            .formatted(address.getHostString(), address.getPort());
    MySqlVersion version = source.server().version();
    if (gtid && !version.isMariaDb()) {
      String executed = source.strings("SELECT @@global.gtid_executed").get(0);
      replica.execute(
          version == MySqlVersion.MYSQL_5_7
              ? "SET @own = @@global.gtid_executed; RESET MASTER; SET GLOBAL gtid_purged = CONCAT(@own, ',%s')"
                  .formatted(executed)
              : "SET GLOBAL gtid_purged = '+%s'".formatted(executed));
      from = "SOURCE_AUTO_POSITION = 1";
    }
    replica.execute(MySqlVersion.selected().wording(change + from + "; START REPLICA"));
  }
}
