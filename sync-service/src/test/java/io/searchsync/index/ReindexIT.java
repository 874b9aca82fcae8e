package io.searchsync.index;

import static io.searchsync.admin.Shop.CODES;
import static io.searchsync.admin.Shop.CODES_SQL;
import static io.searchsync.admin.Shop.TITLES;
import static io.searchsync.admin.Shop.TITLES_SQL;
import static io.searchsync.admin.Shop.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.admin.OperatedService;
import io.searchsync.admin.Shop;
import io.searchsync.ops.driver.HeldBulk;
import io.searchsync.scenario.State;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A generation's life, from the plan to being dropped. */
class ReindexIT {
  private static final int ROWS = 300;

  @AutoClose private final Shop shop = new Shop(ROWS).live(TITLES);
  private final String first = shop.behindAlias();

  @Test
  void searchesNeverNoticeASwitchOrARollback() {
    var traffic = new Traffic(shop, ROWS);
    try (traffic) {
      traffic.awaitRound();
      JsonNode job = shop.admin.awaitSuccess(shop.apply("?rate=400", CODES));
      assertThat(job.at("/result/verification/clean").asBoolean()).as(job::toString).isTrue();
      assertThat(shop.behindAlias()).isNotEqualTo(first);
      traffic.awaitRound();
      traffic.whileNotWriting(() -> shop.scenario.assertEquals(CODES_SQL));

      traffic.awaitRound();
      shop.run("/rollback");
      traffic.awaitRound();
    }
    assertThat(traffic.counts()).containsExactly((long) ROWS);
    assertThat(shop.behindAlias()).isEqualTo(first);
    shop.scenario.assertEquals(TITLES_SQL);
    assertThat(shop.states()).containsExactly("serving", "previous");
  }

  @Test
  void thePlanSaysWhatApplyingCostsAndSettingsChangeInPlace() {
    String slower = "{table: $goods, fields: [title], settings: {refresh_interval: 7s}}";
    assertThat(shop.put("?dryRun=true", "# the same\n" + TITLES).json().path("action").asString())
        .isEqualTo("none");
    assertThat(shop.put("?dryRun=true", slower).json().path("action").asString())
        .isEqualTo("settings");
    JsonNode plan = shop.put("?dryRun=true&rate=10", CODES).json();
    assertThat(plan.path("action").asString()).isEqualTo("reindex");
    assertThat(plan.at("/changes/0/path").asString()).isEqualTo("fields.code");
    assertThat(plan.path("estimatedDocuments").asLong()).isPositive();
    assertThat(plan.path("estimatedSeconds").asLong()).isPositive();
    assertThat(setting("refresh_interval")).isEmpty();

    assertThat(shop.put("", slower).status()).isEqualTo(200);
    assertThat(setting("refresh_interval")).isEqualTo("7s");
    assertProblem(shop.put("", slower.replace("7s", "soon")), 400, "soon");
    assertThat(shop.admin.call("GET", shop.scenario.path("/definition"), null).body())
        .contains("7s");
    assertThat(shop.put("", TITLES).status()).isEqualTo(200);
    assertThat(setting("refresh_interval")).isEmpty();
    assertThat(shop.physicalIndices()).containsExactly(first);
  }

  @Test
  void aManualSwitchKeepsFilterAndRoutingAndThePreviousGenerationGoesAfterADay() {
    shop.search.put(
        "/" + first + "/_alias/" + shop.index,
        "{\"filter\": {\"ids\": {\"values\": [\"1\"]}}, \"routing\": \"a\"}");
    JsonNode alias = shop.search.get("/_alias/" + shop.index).path(first);

    shop.admin.awaitSuccess(
        shop.apply(
            "?switch=manual",
            "{table: $goods, fields: [code], settings: {number_of_replicas: 2}}"));
    assertThat(shop.states()).containsExactly("serving", "ready");
    assertThat(shop.behindAlias()).isEqualTo(first);

    shop.run("/switch");
    assertThat(
            shop.search
                .get("/_alias/" + shop.index)
                .path(shop.generation("serving").path("index").asString()))
        .isEqualTo(alias);
    assertThat(setting("number_of_replicas")).isEqualTo("2");
    assertThat(setting("refresh_interval")).isEmpty();
    assertThat(shop.states()).containsExactly("previous", "serving");

    shop.scenario
        .state()
        .execute(
            "UPDATE generation SET state_since = %s WHERE physical_name = ?"
                .formatted(State.fromNow(Duration.ofHours(-25))),
            first);
    shop.await("the previous generation to be dropped", () -> !shop.search.exists(first));
    assertProblem(shop.post("/rollback"), 409, "keep-previous");
  }

  @Test
  void aRowDeletedWhileItsRangeIsInFlightStaysDeleted() {
    HeldBulk range = OperatedService.PROXY.holdNextBulk(body -> body.contains(shop.index));
    JsonNode job = shop.admin.reindex(shop.index);
    assertThat(range.awaitArrival()).contains("\"item 2\"");
    String building = shop.generation("building").path("index").asString();

    shop.sql("DELETE FROM $goods WHERE id = 2");
    shop.scenario.sync();
    range.release();

    assertThat(shop.search.document(building, "1")).isPresent();
    assertThat(shop.search.document(building, "2")).isEmpty();
    assertThat(shop.admin.awaitSuccess(job).at("/result/verification/clean").asBoolean()).isTrue();
    shop.scenario.assertEquals(TITLES_SQL);
  }

  @Test
  void aRunningJobExcludesOthersAndCanBeCancelledOrSpedUp() {
    JsonNode job = shop.apply("?rate=1", CODES);
    assertThat(shop.scenario.status().path("state").asString()).isEqualTo("reindexing");
    assertProblem(shop.post("/reindex"), 409, "DELETE /api/jobs/" + job.path("id"));
    assertProblem(shop.put("", Shop.NUMERIC_CODES), 409, "running reindex job");
    assertThat(shop.apply("", CODES).path("id")).isEqualTo(job.path("id"));

    shop.admin.delete("/api/jobs/" + job.path("id"));
    assertThat(shop.admin.awaitJob(job).path("state").asString()).isEqualTo("cancelled");
    shop.await("the clean-up", () -> shop.physicalIndices().equals(List.of(first)));
    shop.scenario.assertEquals(TITLES_SQL);

    String path = "/api/jobs/" + shop.apply("?rate=1", CODES).path("id");
    shop.await("the first page", () -> shop.admin.get(path).path("done").asLong() > 0);
    JsonNode faster = shop.admin.call("PATCH", path + "?rate=0", null).json();
    assertThat(faster.path("done").asLong()).isLessThan(ROWS);
    assertThat(faster.path("rate").asInt()).isZero();
    shop.admin.awaitSuccess(faster);
    shop.scenario.assertEquals(CODES_SQL);
  }

  @Test
  void aBrokenPreviousGenerationStallsNothingAndCatchesUpBeforeARollback() {
    shop.live(CODES);
    shop.search.put(
        "/" + first + "/_settings",
        "{\"index.blocks.write\": true, \"index.blocks.metadata\": true}");
    try {
      shop.sql("UPDATE $goods SET title = 'changed' WHERE id < 9; DELETE FROM $goods WHERE id = 9");
      shop.scenario.assertEquals(CODES_SQL);
      assertThat(shop.scenario.status().path("state").asString()).isEqualTo("live");
    } finally {
      shop.search.put("/" + first + "/_settings", "{\"index.blocks.metadata\": false}");
    }

    JsonNode rollback = shop.post("/rollback").json();
    shop.await(
        "the rollback to meet the debt",
        () ->
            shop.admin.get("/api/jobs/" + rollback.path("id")).path("result").has("owedReconcile"));
    assertThat(shop.behindAlias()).isNotEqualTo(first);
    shop.search.put("/" + first + "/_settings", "{\"index.blocks.write\": false}");

    shop.admin.awaitSuccess(rollback);
    assertThat(shop.search.count(first)).isEqualTo(ROWS - 1);
    shop.scenario.assertEqualsAfterRepair(TITLES_SQL);
  }

  @Test
  void aLiveIndexThatIsDeletedByHandIsReportedAndRebuilt() {
    JsonNode mapping = shop.search.get("/" + first + "/_mapping").path(first);
    String generation = shop.generation("serving").path("id").asString();

    shop.search.delete("/" + first);
    shop.sql("UPDATE $goods SET title = 'changed' WHERE id = 1");

    shop.scenario.assertEquals(TITLES_SQL);
    assertThat(shop.scenario.service.log())
        .contains(
            "Generation %s of index %s is retired: its index was deleted in Elasticsearch"
                .formatted(generation, shop.index));
    assertThat(shop.search.get("/" + shop.index + "/_mapping").path(shop.behindAlias()))
        .isEqualTo(mapping);
  }

  @Test
  void removingAnIndexTakesItsAliasAtOnceAndThenEveryGeneration() {
    shop.apply("?rate=1", CODES);

    shop.admin.delete(shop.scenario.path(""));

    assertThat(shop.search.exists(shop.index)).isFalse();
    assertProblem(shop.post("/reindex"), 404, shop.index);
    shop.await("the generations to be dropped", () -> shop.physicalIndices().isEmpty());
  }

  private String setting(String name) {
    return shop.search
        .get("/" + shop.index + "/_settings")
        .path(shop.behindAlias())
        .at("/settings/index/" + name)
        .asString("");
  }
}
