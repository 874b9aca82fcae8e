package io.searchsync.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.SearchProxy;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.samples.Numbers;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.ops.servers.SqlSession;
import io.searchsync.repair.Tampering.Counts;
import io.searchsync.scenario.Scenario;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * When passes start, and how they survive. The service is this class's own, since it is restarted.
 */
@Tag("once")
class PassLifecycleIT {
  private static final String TITLES = "SELECT id, JSON_OBJECT('title', title) AS doc FROM $goods";
  private static final int ROWS = 1500;

  @AutoClose
  private static final Database database = SharedServers.mysql().createDatabase().unmirrored();

  @AutoClose private static final SearchProxy proxy = new SearchProxy(SharedServers.search());

  /** The rate makes a pass over ROWS take about two seconds, so that a test can step into it. */
  @AutoClose
  private static final Service service =
      new Service(database, SharedServers.search())
          .withStateInMysql()
          .through(proxy)
          .set("searchsync.reconcile.rate", 500)
          .set("searchsync.reconcile.schedule", "off");

  @AutoClose
  private static final Scenario scheduled = new Scenario(database, service, SharedServers.search());

  @AutoClose private final Scenario shop = new Scenario(database, service, SharedServers.search());
  private final Tampering tamper = new Tampering(shop);

  @BeforeAll
  static void start() {
    service.set("searchsync.reconcile.schedules", Map.of(scheduled.index, "1s")).start();
  }

  private static void fill(Scenario scenario, String keyType, int rows) {
    scenario.sql(
        "CREATE TABLE $goods (id "
            + keyType
            + " PRIMARY KEY, title VARCHAR(9)); INSERT INTO $goods SELECT n, 'old' FROM "
            + Numbers.table(rows));
    scenario.define("{table: $goods, fields: [title]}");
  }

  @Test
  void theScheduleRepairsAWriteThatBypassedTheBinlog() {
    fill(shop, "INT", 3);
    fill(scheduled, "INT", 3);

    new Tampering(scheduled).unlogged("UPDATE $goods SET title = 'new' WHERE id = 2");

    service.await(
        "the repair",
        () ->
            scheduled
                .search
                .sources(scheduled.index)
                .get("2")
                .get("title")
                .asString()
                .equals("new"));
    assertThat(passes(scheduled))
        .isNotEmpty()
        .allSatisfy(
            job -> assertThat(job.at("/result/cause").asString("schedule")).isEqualTo("schedule"));
    assertThat(passes(shop)).isEmpty();
    service.await(
        "a clean pass on one index alone", () -> cleanAge(scheduled) + 2 < cleanAge(shop));
  }

  @Test
  void aPassResumesAfterAKillAndCountsEverythingOnce() {
    fill(shop, "VARCHAR(9)", ROWS);
    tamper.unlogged(
        "UPDATE $goods SET title = 'new' WHERE id % 100 = 1; DELETE FROM $goods WHERE id % 100 = 2");
    JsonNode job = awaitProgress(start(true));

    service.kill();
    assertThat(
            shop.number(
                "SELECT done FROM "
                    + database.controlSchema()
                    + ".job WHERE state = 'RUNNING' AND id = "
                    + job.get("id")))
        .isBetween(1L, ROWS - 16L);
    service.start();

    assertThat(Counts.of(shop.admin().awaitSuccess(job).get("result")))
        .isEqualTo(new Counts(ROWS - 15, 0, 15, 15, 30));
    shop.assertEquals(TITLES);
  }

  @Test
  void requestsQueueBehindARunningPassWhichCanBeCancelled() {
    fill(shop, "INT", ROWS);
    JsonNode running = awaitProgress(start(false));
    tamper.delete("1");

    JsonNode queued = start(false);
    assertThat(queued.get("id")).isNotEqualTo(running.get("id")).isEqualTo(start(false).get("id"));
    shop.admin().delete("/api/jobs/" + running.get("id"));

    JsonNode cancelled = shop.admin().awaitJob(running);
    assertThat(cancelled.get("state").asString()).isEqualTo("cancelled");
    assertThat(cancelled.at("/result/clean").isMissingNode()).isTrue();
    assertThat(Counts.of(shop.admin().awaitSuccess(queued).get("result")))
        .isEqualTo(new Counts(ROWS, 1, 0, 0, 0));
  }

  @Test
  void aDebtThatArrivesDuringAPassGetsAnother() {
    fill(shop, "INT", ROWS);
    shop.sql(
        "CREATE TABLE $next LIKE $goods; INSERT INTO $next SELECT id, 'new' FROM $goods WHERE id <= 10");
    JsonNode running = awaitProgress(start(true));

    shop.sql("RENAME TABLE $goods TO $before, $next TO $goods");

    shop.assertEquals(TITLES);
    shop.admin().awaitSuccess(running);
    assertThat(passes(shop)).hasSize(2);
  }

  @Test
  void captureStoresNoPositionPastADebtThatItCouldNotStore() {
    fill(shop, "INT", 3);
    String trigger = database.controlSchema() + ".refuse";
    shop.sql(
        "CREATE TRIGGER %s BEFORE INSERT ON %s.debt FOR EACH ROW SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'no room'"
            .formatted(trigger, database.controlSchema()));
    try {
      shop.sql("TRUNCATE $goods");
      service.await(
          "the stall", () -> shop.status().path("reason").asString("").contains("no room"));
    } finally {
      shop.sql("DROP TRIGGER " + trigger);
    }
    shop.assertEmpty();
  }

  @Test
  void passesRestWhileDebtsKeepComing() {
    fill(shop, "INT", ROWS * 2 / 3);
    shop.sql("SET SESSION binlog_format = 'STATEMENT'");

    service.await(
        "a third pass",
        () -> {
          shop.sql("UPDATE $goods SET title = IF(title = 'old', 'new', 'old') WHERE id = 1");
          return passes(shop).size() >= 3;
        });

    JsonNode newestFirst = passes(shop);
    Instant secondEnded = Instant.parse(newestFirst.get(1).get("finishedAt").asString());
    assertThat(Instant.parse(newestFirst.get(0).get("startedAt").asString()))
        .isAfter(secondEnded.plusMillis(500));
    shop.assertEquals(TITLES);
  }

  /** As text the keys sort otherwise, so the ranges that remain would miss most rows. */
  @Test
  void aPassStartsOverWhenTheKeyChangesItsTypeHoweverLateCaptureSaysSo() {
    fill(shop, "INT", ROWS);
    String control = database.controlSchema();
    JsonNode running;
    try (SqlSession delayingCapture = database.newSession()) {
      delayingCapture.execute(
          "BEGIN; SELECT id FROM " + control + ".generation WHERE id = ? FOR UPDATE",
          shop.number(
              "SELECT id FROM " + control + ".generation WHERE index_name = '" + shop.index + "'"));
      running = awaitProgress(start(false));
      shop.sql("ALTER TABLE $goods MODIFY id VARCHAR(9)");
      String ending =
          "SELECT COUNT(*) FROM %s.pass WHERE job = %s AND state REGEXP 'RECHECKING|FINISHED'"
              .formatted(control, running.get("id"));
      service.await("the last range", () -> shop.number(ending) > 0);
      Await.pause(Duration.ofSeconds(1)); // Time enough to end, if it did not wait for capture.
    }

    assertThat(shop.admin().awaitSuccess(running).at("/result/checked").asInt()).isEqualTo(ROWS);
    shop.sql("DELETE FROM $goods WHERE id > 20");

    shop.assertEquals(TITLES);
    tamper.assertClean(20);
  }

  @Test
  void aPassWaitsOutAnIndexThatCannotBeRead() {
    fill(shop, "INT", ROWS);
    tamper.delete(Integer.toString(ROWS));
    JsonNode job = awaitProgress(start(false));

    proxy.answerAll(503);
    try {
      shop.admin().awaitState(shop.index, "stalled");
      assertThat(current(job).get("state").asString()).isEqualTo("running");
    } finally {
      proxy.restore();
    }

    assertThat(Counts.of(shop.admin().awaitSuccess(job).get("result")))
        .isEqualTo(new Counts(ROWS, 1, 0, 0, 0));
  }

  @Test
  void aLoadIsVerifiedAndRepairedBeforeItServes() {
    shop.sql(
        "CREATE TABLE $goods (id INT PRIMARY KEY, title VARCHAR(9)); INSERT INTO $goods VALUES (1, 'old'), (2, 'old')");
    var held = proxy.holdNextBulk(body -> body.contains("old"));
    JsonNode load =
        shop.admin().putDefinition(shop.index, shop.expand("{table: $goods, fields: [title]}"));
    held.awaitArrival();

    tamper.unlogged("UPDATE $goods SET title = 'new' WHERE id = 2");
    JsonNode queued = start(false);
    held.release();

    assertThat(Counts.of(shop.admin().awaitSuccess(load).at("/result/verification")))
        .isEqualTo(new Counts(2, 0, 1, 0, 1));
    assertThat(shop.admin().awaitSuccess(queued).at("/result/clean").asBoolean()).isTrue();
    shop.assertEquals(TITLES);
  }

  private JsonNode start(boolean repair) {
    return shop.admin().post(shop.path("/reconcile?repair=" + repair));
  }

  private JsonNode current(JsonNode job) {
    return shop.admin().get("/api/jobs/" + job.get("id"));
  }

  private JsonNode awaitProgress(JsonNode job) {
    service.await("the pass to get under way", () -> current(job).get("done").asInt() > 0);
    return job;
  }

  private static JsonNode passes(Scenario scenario) {
    return scenario.admin().get("/api/jobs?kind=reconcile&index=" + scenario.index);
  }

  private static double cleanAge(Scenario scenario) {
    return scenario.admin().metric("searchsync_reconcile_clean_age_seconds", scenario.index);
  }
}
