package io.searchsync.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.AdminClient;
import io.searchsync.ops.driver.RestClient;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Today's jar on what the first release stored. The README beside that data tells its story. */
@Tag("state-on-source")
class UpgradeIT {
  private static final int RESYNC = 5;
  private static final int PASS = 6;
  private static final int LOAD = 7;

  @AutoClose private final StoredInstallation old = new StoredInstallation("0.1.0");
  private final AdminClient admin = old.service.admin();

  @Test
  void everythingGoesOnWithNoRebuild() throws IOException {
    old.restore();
    old.shop.execute("UPDATE orders SET total = 11 WHERE id = 1"); // During the upgrade.
    old.service.set("searchsync.reconcile.schedule", "off").start();

    runningJobsGoOn();
    waitingRecordsAreWritten();
    valuesThatChangedAreRewritten();
    aRefusedDefinitionStallsAlone();

    assertThat(old.search.get("/upgrade-*?expand_wildcards=all").propertyNames())
        .containsExactlyInAnyOrderElementsOf(old.physicalIndices());
    assertThat(admin.get("/api/jobs?kind=reindex").findValuesAsString("state"))
        .hasSize(5)
        .containsOnly("succeeded");

    theRefusalsCureWorks();
  }

  private void runningJobsGoOn() {
    Stream.of(PASS, LOAD).forEach(id -> admin.call("PATCH", "/api/jobs/" + id + "?rate=0", null));

    // Of its two repairs, one was found before the upgrade and one after.
    assertThat(outcome(PASS).at("/result/repaired").asInt()).isEqualTo(2);
    assertEquals("upgrade-reviews", "SELECT id, JSON_OBJECT('stars', stars) doc FROM reviews");

    assertThat(outcome(LOAD).at("/result/verification/clean").asBoolean()).isTrue();
    assertEquals("upgrade-orders", "SELECT id, JSON_OBJECT('total', total) doc FROM orders");
    // What was loaded before the upgrade is not loaded again.
    assertThat(old.search.get("/upgrade-orders/_doc/2").path("_version").asLong())
        .isLessThan(old.search.get("/upgrade-orders/_doc/3").path("_version").asLong());
  }

  private void waitingRecordsAreWritten() {
    assertThat(admin.status("upgrade-goods").path("state").asString()).isEqualTo("paused");
    admin.post("/api/indices/upgrade-goods/resume");
    assertThat(outcome(RESYNC).at("/result/deadLettered").asInt()).isEqualTo(1);

    assertEquals(
        "upgrade-goods",
        """
        SELECT g.id, JSON_OBJECT('title', title, 'size', size, 'sales', sales,
          'brand', IF(b.id IS NULL, NULL, JSON_OBJECT('name', name))) doc
        FROM goods g LEFT JOIN brands b ON b.id = brand_id WHERE size <> 'large'""");
    assertThat(admin.get("/api/dead-letters?index=upgrade-goods").findValuesAsString("id"))
        .containsExactly("6");
    assertThat(admin.get("/api/jobs?index=upgrade-goods&kind=reconcile"))
        .as("passes, which would hide a lost record")
        .isEmpty();
    // The stored checksums still mean what they did.
    assertThat(admin.reconcile("upgrade-goods", false).path("clean").asBoolean()).isTrue();
  }

  private void valuesThatChangedAreRewritten() {
    assertThat(old.service.log().lines().filter(line -> line.contains("a pass will rewrite")))
        .singleElement()
        .asString()
        .contains("upgrade-places", "'zip' keeps its leading zeros", "'name' is sent as text");
    assertEquals(
        "upgrade-places",
        "SELECT id, JSON_OBJECT('zip', LPAD(zip, 5, '0'), 'name', CONVERT(name USING utf8mb4)) doc FROM places");
  }

  private void aRefusedDefinitionStallsAlone() {
    assertThat(admin.awaitState("upgrade-visits", "stalled").path("reason").asString())
        .contains("seconds", "epoch_second");
    assertThat(old.search.ids("upgrade-visits")).containsExactly("1");

    old.shop.execute("UPDATE orders SET total = 0 WHERE id = 20");
    assertEquals("upgrade-orders", "SELECT id, JSON_OBJECT('total', total) doc FROM orders");
    for (String index : List.of("goods", "orders", "reviews", "places")) {
      admin.awaitState("upgrade-" + index, "live");
    }
  }

  private void theRefusalsCureWorks() {
    admin.awaitSuccess(
        admin.putDefinition(
            "upgrade-visits",
            "{table: visits, fields: {seconds: {mapping: {type: date, format: epoch_second}}}}"));
    admin.sync("upgrade-visits");
    assertThat(old.search.get("/upgrade-visits/_count?q=seconds:1700000000").path("count").asInt())
        .isOne();
    admin.awaitState("upgrade-visits", "live");
  }

  private JsonNode outcome(int job) {
    return admin.awaitSuccess(admin.get("/api/jobs/" + job));
  }

  private void assertEquals(String index, String query) {
    admin.sync(index);
    Map<String, JsonNode> expected =
        old.shop.rows(query).stream()
            .collect(
                Collectors.toMap(
                    row -> String.valueOf(row.get("id")),
                    row -> RestClient.JSON.readTree((String) row.get("doc"))));
    assertThat(old.search.sources(index)).as(old.service::logTail).isEqualTo(expected);
  }
}
