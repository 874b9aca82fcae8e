package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.searchsync.ops.driver.TcpProxy;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.Names;
import io.searchsync.ops.servers.Replica;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.ops.servers.SqlSession;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/** The source is a replica that takes no writes, behind a name that can come to lead to another. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("slow")
class ReplicaSourceIT {
  private static final String LAG = "searchsync_replica_lag_seconds{role=\"source\"";
  private static final String STOPPED = "searchsync_replica_stopped{role=\"source\"";

  private final MySqlServer primary = MySqlServer.launchWithGtids();
  private final Database database = primary.createDatabase();
  private Replica read = new Replica(primary);
  private Replica other = new Replica(primary);
  private final TcpProxy name = new TcpProxy(read.port());
  private final Installation sync =
      new Installation(database, SharedServers.search()).readOnly().reading(name.port());

  @BeforeAll
  void start() {
    Installation.createGoods(database, 1000);
    read.awaitCaughtUp();
    sync.service.set("searchsync.reconcile.settle-time", "1s");
    sync.start();
  }

  @AfterEach
  void recovers() {
    sync.assertRecovers();
    assertThat(sync.jobs("reindex")).hasSize(1);
  }

  @AfterAll
  void stop() {
    sync.close();
    name.close();
    Stream.of(read.server(), other.server(), primary).forEach(MySqlServer::close);
  }

  private JsonNode source() {
    return sync.shop.status().at("/servers/0");
  }

  @Test
  void itSendsNothingButReadsAndSaysWhatItReads() {
    read.run("SET GLOBAL log_output = 'TABLE', GLOBAL general_log = ON");
    sync.change(0);
    sync.assertRecovers();
    assertThat(sync.shop.admin().reconcile(sync.index, true).path("clean").asBoolean()).isTrue();
    read.run("SET GLOBAL general_log = OFF");

    try (SqlSession root = read.server().root()) {
      assertThat(
              root.strings(
                  "SELECT CAST(argument AS CHAR) FROM mysql.general_log WHERE command_type = 'Query' AND user_host LIKE ?",
                  database.user() + "%"))
          .isNotEmpty()
          .allMatch(
              sql ->
                  sql.matches(
                      "(?is)(/\\*.*?\\*/ ?)?(SELECT|SHOW|SET (?!GLOBAL|PERSIST)|START TRANSACTION .* READ ONLY|ROLLBACK).*"));
    }
    assertThat(source().path("replica").asBoolean()).isTrue();
    assertThat(source().path("name").asString()).contains(":" + read.port());
    assertThat(sync.command("check"))
        .contains("the source, is a replica", "nothing is written to MySQL");
    assertThat(sync.command("status")).contains("MySQL servers", ":" + read.port());
  }

  @Test
  void stoppedReplicationIsAStall() {
    for (String thread : List.of("IO_THREAD", "SQL_THREAD")) {
      read.run("STOP REPLICA " + thread);
      database.execute("UPDATE goods SET price = price + 1 WHERE id = 900");

      assertThat(sync.waitWith("timeout=1s").body())
          .contains("is a replica, and it does not", "START REPLICA");
      sync.assertStalls(thread.equals("IO_THREAD") ? "does not receive" : "does not apply");
      assertThat(sync.gauge(STOPPED)).isOne();
      read.run("START REPLICA");
      sync.assertRecovers();
    }
    assertThat(sync.gauge(STOPPED)).isZero();
  }

  @Test
  void waitAndLagCoverWhatADelayedReplicaHasNotApplied() {
    read.delay(Duration.ofHours(1));
    try {
      sync.change(1);
      sync.service.await(
          "the lag",
          () -> sync.shop.status().path("lagMillis").asLong() > 2000 && sync.gauge(LAG) > 1);
      assertThat(sync.waitWith("timeout=1s").body()).contains("to apply what it has received");
      assertThat(sync.waitWith("timeout=1s&gtid=" + primary.transactions()).body())
          .contains("the transactions that were named");
      assertThat(sync.waitWith("gtid=1'").status()).isEqualTo(400);
    } finally {
      read.delay(Duration.ZERO);
    }
    sync.assertRecovers();
    if (primary.version().isMySql8OrLater()) {
      assertThat(sync.shop.admin().metric("searchsync_lag_seconds_max", sync.index))
          .as("from the commit on the primary")
          .isGreaterThan(2);
    }
  }

  /** The other replica has not got the last changes, and the index must go back with it. */
  @Test
  void anotherServerUnderTheSameNameOwesAPass() {
    other.awaitCaughtUp();
    other.run("STOP REPLICA");
    sync.change(2);
    sync.assertRecovers();

    name.redirect(other.port());
    sync.service.await(
        "the index to go back", () -> sync.shop.search.document(sync.index, "-41").isEmpty());
    assertThat(sync.passes().get(0)).contains("failed over");
    other.run("START REPLICA");
    Replica former = read;
    read = other;
    other = former;

    sync.assertRecoversByRepair();
  }

  /**
   * Capture keeps the connections that it has. A reader's new one leads to a replica that is
   * behind.
   */
  @Test
  void aReadThatAProxySendsElsewhereIsRefused() {
    assumeFalse(primary.version().isMariaDb(), "it does not show which sessions are readers");
    other.awaitCaughtUp();
    other.run("STOP REPLICA");
    sync.change(3);
    sync.assertRecovers();
    try (SqlSession root = read.server().root()) {
      name.repoint(other.port());
      root.strings(
              "SELECT PROCESSLIST_ID FROM performance_schema.threads JOIN performance_schema.variables_by_thread USING (THREAD_ID) WHERE PROCESSLIST_USER = ? AND VARIABLE_NAME = 'autocommit' AND VARIABLE_VALUE = 'OFF'",
              database.user())
          .forEach(reader -> root.execute("KILL " + reader));

      // The pool may first hand out a connection that was killed.
      String answer;
      do {
        answer = sync.shop.admin().call("GET", sync.shop.path("/documents/62"), null).body();
      } while (answer.contains("\"status\":503") && !answer.contains("a connection has reached"));
      name.repoint(read.port());

      assertThat(answer).contains("a connection has reached", "one server");
    } finally {
      other.run("START REPLICA");
    }
    sync.assertRecoversByRepair();
  }

  @Test
  void aFilterOnAUsedTableIsRefused() {
    String filter =
        primary.version().isMariaDb()
            ? "SET GLOBAL replicate_wild_ignore_table = %s"
            : "CHANGE REPLICATION FILTER REPLICATE_WILD_IGNORE_TABLE = (%s)";
    read.run("STOP REPLICA; %s; START REPLICA".formatted(filter.formatted("'%.go_ds'")));
    try {
      sync.assertStalls("filters keep out the changes to %s.goods".formatted(database.name()));
      assertThat(sync.waitWith("timeout=1s").body()).contains("filters keep out");
      assertThat(sync.service.cli("check").output()).contains("PROBLEM", "filters keep out");
      assertThat(
              sync.shop
                  .admin()
                  .sendDefinition(
                      Names.unique("t"), "?dryRun=true", "{table: goods, fields: [price]}")
                  .body())
          .contains("filters keep out");
    } finally {
      read.run(
          "STOP REPLICA; %s; START REPLICA"
              .formatted(filter.formatted(primary.version().isMariaDb() ? "''" : "")));
    }
    sync.service.await(
        "the pass", () -> sync.passes().stream().anyMatch(cause -> cause.contains("filter")));
  }
}
