package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.ops.servers.Replica;
import io.searchsync.ops.servers.SharedServers;
import java.time.Duration;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Loads and passes scan a replica, with the state on the source and no GTIDs, or with neither. */
@Tag("read-only")
class ScanReplicaIT {
  private static final int ROWS = 30_000;

  @Test
  void withTheStateOnTheSource() {
    try (var primary = MySqlServer.launch(Replica.options(MySqlVersion.selected(), false))) {
      scan(primary, Installation::withStateOnTheSource);
    }
  }

  @Test
  void withAnEmbeddedState() {
    try (var primary = MySqlServer.launchWithGtids()) {
      scan(primary, Installation::readOnly);
    }
  }

  private static void scan(MySqlServer primary, Function<Installation, Installation> mode) {
    try (var replica = new Replica(primary);
        var sync =
            mode.apply(new Installation(primary.createDatabase(), SharedServers.search()))
                .scanning(replica.port())) {
      Installation.createGoods(sync.database, ROWS);
      replica.awaitCaughtUp();
      assertThat(sync.command("check")).contains("the server for scans, is a replica");
      sync.service.set("searchsync.reconcile.settle-time", "1s");

      // What it lacks at the start is in no event, so a load that did not wait would miss it.
      replica.delay(Duration.ofHours(1));
      sync.change(0);
      long readBefore = rowsRead(sync);
      sync.service.start();
      assertThat(sync.waitWith("timeout=3s").status()).isEqualTo(504);
      assertThat(sync.shop.metric("documents_written_total")).isZero();
      replica.run("STOP REPLICA");
      sync.assertStalls("Loads and passes are paused");
      replica.delay(Duration.ZERO);
      sync.shop.sync();
      assertThat(sync.shop.admin().reconcile(sync.index, true).path("checked").asLong())
          .isEqualTo(ROWS);

      long read = rowsRead(sync) - readBefore;
      System.out.printf(
          "scans: a load and two passes of %d rows read %d on the primary%n", ROWS, read);
      assertThat(read).isLessThan(ROWS / 100);
      sync.assertRecovers();
      assertThat(sync.jobs("reindex").get(0).at("/result/verification/clean").asBoolean()).isTrue();

      assertPassesPauseAndChangesFlow(sync, replica);
      if (sync.service.hasEmbeddedState() && primary.version().isMySql8OrLater()) {
        assertWhatAFailoverLostPausesScans(sync, replica);
      }
    }
  }

  private static void assertWhatAFailoverLostPausesScans(Installation sync, Replica replica) {
    String lost = sync.database.strings("SELECT @@server_uuid").get(0) + ":999999";
    replica.run("SET GLOBAL gtid_purged = '+%s'".formatted(lost));
    sync.service.kill();
    sync.service.start();

    sync.assertStalls("has transactions that the source lacks");
    sync.database.execute(
        "SET gtid_next = '%s'; BEGIN; COMMIT; SET gtid_next = AUTOMATIC".formatted(lost));
    sync.assertRecovers();
  }

  private static void assertPassesPauseAndChangesFlow(Installation sync, Replica replica) {
    replica.server().kill();
    sync.service.await(
        "the pause", () -> sync.gauge("searchsync_replica_stopped{role=\"scans\"") == 1);
    sync.shop.search.call("DELETE", "/" + sync.index + "/_doc/500", null);
    JsonNode pass = sync.shop.admin().post(sync.shop.path("/reconcile"));
    long readBefore = rowsRead(sync);
    sync.change(1);
    sync.shop.sync();

    assertThat(sync.shop.value("22", "/price")).isEqualTo("1");
    assertThat(sync.shop.status().path("state").asString()).isEqualTo("live");
    assertThat(sync.shop.status().at("/servers/1/problem").asString())
        .contains("paused", "mysql.replica");
    assertThat(sync.shop.admin().get("/api/jobs/" + pass.path("id")).path("state").asString())
        .isEqualTo("running");

    replica.start();
    assertThat(sync.shop.admin().awaitSuccess(pass).at("/result/repaired").asInt()).isOne();
    assertThat(rowsRead(sync) - readBefore).isLessThan(ROWS / 100);
    sync.assertRecoversByRepair();
  }

  /** Of the goods, on the primary. */
  private static long rowsRead(Installation sync) {
    if (MySqlVersion.selected().isMariaDb()) {
      sync.database.execute("SET GLOBAL userstat = ON");
    }
    return sync.database.number(
        MySqlVersion.selected().isMariaDb()
            ? "SELECT IFNULL(SUM(ROWS_READ), 0) FROM information_schema.TABLE_STATISTICS WHERE TABLE_NAME = 'goods'"
            : "SELECT SUM(COUNT_FETCH) FROM performance_schema.table_io_waits_summary_by_table WHERE OBJECT_NAME = 'goods'");
  }
}
