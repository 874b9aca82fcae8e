package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.ops.servers.SqlSession;
import io.searchsync.scenario.HeldCommit;
import io.searchsync.scenario.Scenario;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/** Each way to lose a change on a server that is only read, forced with a commit that is held. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReadOnlySourceIT {
  private static final MySqlVersion VERSION = MySqlVersion.selected();

  @AutoClose private final MySqlServer mysql = MySqlServer.launchWithGtids();
  private final Database database = mysql.createDatabase();
  private final Installation sync = new Installation(database, SharedServers.search()).readOnly();
  private int price;

  /** A new capture that began at the binlog's end would pass over the held commit. */
  @BeforeAll
  void startWhileACommitIsHeld() {
    Installation.createGoods(database, 1000);
    try (var unused = hold("")) {
      sync.service.start();
      sync.service.await(
          "capture to meet the commit, or the load to end",
          () -> sync.shop.metric("documents_written_total") + seen() > 0);
    }
    sync.assertRecovers();
    sync.shop.assertNoRepair();
  }

  @AfterEach
  void recovers() {
    sync.assertRecovers();
    assertThat(sync.jobs("reindex")).hasSize(1);
  }

  @AfterAll
  void stop() {
    sync.close();
  }

  private long seen() {
    return sync.shop.metric("changes_seen_total");
  }

  private HeldCommit hold(String before) {
    return hold(before, "");
  }

  private HeldCommit hold(String before, String after) {
    return new HeldCommit(
        database,
        before + "UPDATE goods SET price = %d WHERE id = 1000".formatted(++price) + after);
  }

  /** Writes the row as it is visible, at a version above any stamp so far. */
  private void rewriteHeldRow() {
    sync.shop
        .admin()
        .awaitSuccess(sync.shop.admin().post(sync.shop.path("/resync"), "{\"ids\": [1000]}"));
  }

  private void assertFenced(String before, String after) {
    long earlier = seen();
    try (var unused = hold(before, after)) {
      sync.service.await("the change's event", () -> seen() > earlier);
      assertThat(sync.waitWith("timeout=1s").status()).isEqualTo(504);
      rewriteHeldRow();
    }
    sync.assertRecovers();
  }

  @Test
  void aCommitThatIsLoggedAndNotVisibleIsNotReadTooEarly() {
    assertFenced("", "");
    if (VERSION.compareTo(MySqlVersion.MYSQL_8_4) >= 0 && !VERSION.isMariaDb()) {
      assertFenced("SET gtid_next = 'AUTOMATIC:batch_7'; ", "");
    }
  }

  @Test
  void noDebtIsStoredBeforeItsCauseIsVisible() {
    String owed = "SELECT IFNULL(SUM(owed), 0) FROM debt";
    long before = sync.shop.state().number(owed);
    try (var unused = hold("SET binlog_format = STATEMENT; ")) {
      assertThat(sync.waitWith("timeout=3s").status()).isEqualTo(504);
      assertThat(sync.shop.state().number(owed)).isEqualTo(before);
    }
    sync.assertRecoversByRepair();
  }

  @Test
  void aBacklogsStampIsNotGivenToACommitThatWasHeldThen() {
    sync.service.stop();
    sync.change(0);
    int passes;
    try (var unused = hold("")) {
      sync.service.start();
      passes = sync.passes().size();
      sync.service.await("the whole backlog", () -> seen() == 23);
      rewriteHeldRow();
    }
    sync.assertRecovers();
    assertThat(sync.passes()).as("after a stop in order").hasSize(passes);
  }

  @Test
  void aLoadWaitsForWhatCaptureHadPassedBeforeItsGeneration() {
    long earlier = seen();
    try (Scenario second = sync.shop.sibling()) {
      JsonNode job;
      try (var unused = hold("")) {
        sync.service.await("the change's event", () -> seen() > earlier);
        job = second.admin().putDefinition(second.index, "{table: goods, fields: [price]}");
        assertThat(sync.waitWith("timeout=2s").status()).isEqualTo(504);
        assertThat(second.metric("documents_written_total")).isZero();
      }
      second.admin().awaitSuccess(job);
      second.assertEquals("SELECT id, JSON_OBJECT('price', price) AS doc FROM goods");
      second.assertNoRepair();
    }
  }

  @Test
  void waitReturnsWhateverEndsTheBinlog() {
    var endings =
        new ArrayList<>(
            List.of(
                "CREATE TABLE other (id INT PRIMARY KEY)",
                "XA START 'x'; INSERT INTO other VALUES (1); XA END 'x'; XA PREPARE 'x'",
                "XA COMMIT 'x'",
                "FLUSH BINARY LOGS"));
    if (!VERSION.isMariaDb()) {
      endings.add(
          "SET gtid_next = '%s:1'; BEGIN; COMMIT; SET gtid_next = AUTOMATIC"
              .formatted(UUID.randomUUID()));
    }
    if (VERSION.isMySql8OrLater()) {
      endings.add(
          "SET binlog_transaction_compression = ON; UPDATE goods SET price = 3 WHERE id BETWEEN 500 AND 900");
    }
    try (SqlSession session = database.newSession()) {
      for (String ending : endings) {
        session.execute(ending);
        sync.shop.sync();
        List<Map<String, Object>> files = database.rows("SHOW BINARY LOGS");
        Map<String, Object> last = files.get(files.size() - 1);
        sync.service.await(
            "the position to pass " + ending,
            () ->
                sync.shop
                        .state()
                        .number(
                            "SELECT COUNT(*) FROM capture WHERE binlog_file = ? AND binlog_offset >= ?",
                            last.get("Log_name"),
                            Long.parseLong(last.get("File_size").toString()))
                    == 1);
      }
    }
  }

  @Test
  void aTransactionWithoutAGtidStallsCaptureUntilTheyAreBack() {
    assumeFalse(VERSION.isMariaDb());
    database.execute("SET GLOBAL gtid_mode = ON_PERMISSIVE; SET GLOBAL gtid_mode = OFF_PERMISSIVE");
    try (var unused = hold("")) {
      sync.assertStalls("Switch GTIDs on");
      assertThat(sync.service.cli("check").output())
          .contains("gtid_mode=OFF_PERMISSIVE", "Switch GTIDs on", "set state.store to source");
      rewriteHeldRow();
    } finally {
      database.execute("SET GLOBAL gtid_mode = ON_PERMISSIVE; SET GLOBAL gtid_mode = ON");
    }
    // With GTIDs on, the server refuses to send that transaction.
    sync.assertRecoversByRepair();
  }

  @Test
  void transactionsThatWereNeverLoggedOweAPass() {
    assumeTrue(VERSION.isMySql8OrLater());
    database.unlogged("UPDATE goods SET title = 'from a dump' WHERE id = 999");
    database.execute("SET GLOBAL gtid_purged = '+%s:1-9'".formatted(UUID.randomUUID()));

    sync.assertRecoversByRepair();
    assertThat(sync.passes().get(0)).contains("its binlog never showed");
  }

  @Test
  void aServerThatHasLostTransactionsOwesAPass() {
    // The second time, the new file has the name of the one that is being read.
    for (int id : List.of(997, 998)) {
      database.unlogged("UPDATE goods SET title = 'restored' WHERE id = " + id);
      database.execute(
          VERSION.compareTo(MySqlVersion.MYSQL_8_4) < 0 || VERSION.isMariaDb()
              ? "RESET MASTER"
              : "RESET BINARY LOGS AND GTIDS");

      sync.assertRecoversByRepair();
      sync.change(id - 990);
      sync.assertRecovers();
    }
  }

  @Test
  void aCommitThatFillsItsFileIsNotReadTooEarly() {
    database.execute("SET GLOBAL max_binlog_size = 4096");
    try {
      assertFenced(
          "BEGIN; UPDATE goods SET title = REPEAT('x', 5000) WHERE id = 1000; ", "; COMMIT");
    } finally {
      database.execute("SET GLOBAL max_binlog_size = DEFAULT");
    }
  }

  @Test
  void aRestartOfTheServerOwesAPassAndKeepsThePosition() {
    mysql.kill();
    mysql.start();
    sync.reconnect();
    sync.change(2);

    sync.assertRecovers();
    assertThat(sync.passes().get(0)).contains("MySQL was restarted");
  }

  @Test
  void aKillOwesAPassAndNoTickIsMadeTwice() {
    sync.change(3);
    sync.service.kill();
    long published = sync.shop.state().number("SELECT published_tick FROM capture");
    assertThat(
            Await.unchecked(
                () ->
                    Long.parseLong(
                        Files.readString(sync.service.folder().resolve("data/tick-ceiling"))
                            .strip())))
        .isGreaterThanOrEqualTo(published);
    sync.change(4);
    sync.start();

    assertThat(sync.passes().get(0)).contains("did not stop in order");
  }
}
