package io.searchsync.index;

import static io.searchsync.admin.Shop.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.admin.OperatedService;
import io.searchsync.admin.Shop;
import io.searchsync.ops.driver.HeldBulk;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** DDL that changes a derived mapping. */
class RemappingIT {
  private static final String PRICES = "{table: $goods, fields: [price]}";
  private static final String PRICES_SQL =
      "SELECT id, JSON_OBJECT('price', price) AS doc FROM $goods";
  private static final String TO_DECIMAL = "ALTER TABLE $goods MODIFY price DECIMAL(8, 2)";

  @AutoClose private final Shop shop = new Shop(3);
  private String first;

  @BeforeEach
  void indexWholePrices() {
    shop.scenario.allowRepairs();
    shop.sql("ALTER TABLE $goods ADD price INT DEFAULT 19");
    first = shop.live(PRICES).behindAlias();
  }

  @Test
  void aNewGenerationIsBuiltUnaskedAndARollbackIsNotUndone() {
    HeldBulk load = holdNextLoad();
    shop.sql(TO_DECIMAL + "; UPDATE $goods SET price = 19.99 WHERE id = 2");

    JsonNode plan = shop.put("?dryRun=true", PRICES).json();
    assertThat(plan.path("action").asString()).isEqualTo("reindex");
    assertThat(plan.at("/changes/0").toString()).contains("price.type", "integer", "double");
    load.awaitArrival();
    assertStatus("reindexing", "price.type is integer and should be double");
    assertProblem(shop.post("/wait?timeout=1s"), 504, "no longer fits");

    load.release();
    shop.scenario.assertEquals(PRICES_SQL);
    assertThat(idsDearerThan("19.5").findValuesAsString("_id")).containsExactly("2");
    assertThat(shop.scenario.status().path("state").asString()).isEqualTo("live");

    shop.run("/rollback");
    assertProblem(shop.post("/wait?timeout=2s"), 504, "rolled back");
    assertStatus("stalled", "rolled back", "/reindex");
    assertThat(builds()).hasSize(2);
  }

  @Test
  void aCancelledBuildIsReportedAndAnotherChangeIsTriedAnew() {
    HeldBulk load = holdNextLoad();
    shop.sql(TO_DECIMAL);
    load.awaitArrival();
    shop.admin.delete("/api/jobs/" + builds().get(0).path("id"));
    shop.admin.awaitJob(builds().get(0));
    load.release();

    assertProblem(shop.post("/wait?timeout=2s"), 504, "given up");
    assertStatus("stalled", "given up", "/reindex");
    assertThat(builds()).hasSize(2);

    shop.sql("ALTER TABLE $goods MODIFY price BIGINT; UPDATE $goods SET price = id << 40");
    shop.scenario.assertEquals(PRICES_SQL);
    assertThat(shop.scenario.status().path("deadLetters").asInt()).isZero();
  }

  @Test
  void anUnaskedBuildGivesWayToADefinitionWhoseManualSwitchOutlastsMoreDdl() {
    HeldBulk load = holdNextLoad();
    shop.sql(TO_DECIMAL);
    load.awaitArrival();
    JsonNode unasked = builds().get(0);

    JsonNode asked = shop.apply("?switch=manual", "{table: $goods, fields: [price, title]}");
    load.release();
    shop.admin.awaitSuccess(asked);
    assertThat(shop.admin.awaitJob(unasked).path("state").asString()).isNotEqualTo("succeeded");
    assertStatus("stalled", "no longer fits", "/switch");

    shop.sql("ALTER TABLE $goods MODIFY price BIGINT; UPDATE $goods SET price = id << 40");
    shop.await("the waiting generation to be built anew", () -> builds().size() == 4);
    shop.admin.awaitSuccess(builds().get(0));
    assertThat(shop.behindAlias()).isEqualTo(first);
    shop.run("/switch");
    shop.scenario.assertEquals(
        "SELECT id, JSON_OBJECT('price', price, 'title', title) AS doc FROM $goods");
  }

  private HeldBulk holdNextLoad() {
    return OperatedService.PROXY.holdNextBulk(
        request -> request.contains(shop.index) && !request.contains(first));
  }

  /** Newest first. */
  private JsonNode builds() {
    return shop.admin.get("/api/jobs?kind=reindex&index=" + shop.index);
  }

  private JsonNode idsDearerThan(String price) {
    return shop.search.post(
        "/" + shop.index + "/_search",
        "{\"query\": {\"range\": {\"price\": {\"gt\": %s}}}}".formatted(price));
  }

  private void assertStatus(String state, String... reason) {
    JsonNode status = shop.scenario.status();
    assertThat(status.path("state").asString()).as(status::toString).isEqualTo(state);
    assertThat(status.path("reason").asString()).contains(reason);
  }
}
