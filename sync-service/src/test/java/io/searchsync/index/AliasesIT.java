package io.searchsync.index;

import static io.searchsync.admin.Shop.CODES;
import static io.searchsync.admin.Shop.TITLES;
import static io.searchsync.admin.Shop.TITLES_SQL;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.admin.OperatedService;
import io.searchsync.admin.Shop;
import io.searchsync.ops.driver.Daemons;
import io.searchsync.ops.driver.HeldBulk;
import io.searchsync.ops.process.Await;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The ways by which searches and writes reach a generation, other than the index's own alias. */
class AliasesIT {
  private static final String FILTERED =
      "{\"filter\": {\"ids\": {\"values\": [\"1\"]}}, \"search_routing\": \"a\"}";

  @AutoClose private final Shop shop = new Shop(3);
  private final String own = "own_" + shop.index;

  @Test
  void theUsersAliasesMoveAndAWildcardFindsEachDocumentOnce() {
    String first = shop.live(TITLES).behindAlias();
    shop.search.put("/" + first + "/_alias/" + own, FILTERED);
    JsonNode alias = shop.search.get("/_alias/" + own).path(first);

    shop.admin.awaitSuccess(shop.apply("?switch=manual", CODES));
    String second = shop.generation("ready").path("index").asString();
    shop.search.put("/" + second + "/_alias/try_" + shop.index, "{}");
    assertThat(indicesFoundBy(shop.index + "*")).containsExactly(first, first, first);

    shop.run("/switch");
    assertThat(shop.search.get("/_alias/" + own).path(second)).isEqualTo(alias);
    assertThat(indicesFoundBy(own)).containsExactly(second);
    assertThat(indicesFoundBy(shop.index + "-*")).containsExactly(second, second, second);

    shop.run("/rollback");
    assertThat(indicesFoundBy(own)).containsExactly(first);
    assertThat(shop.search.indicesBehind("try_" + shop.index)).containsExactly(first);
    assertThat(indicesFoundBy(shop.index + "*")).containsExactly(first, first, first);

    shop.admin.delete(shop.scenario.path(""));
    assertThat(indicesFoundBy(shop.index + "*")).isEmpty();
  }

  @Test
  void aTemplatesAliasesWaitForTheSwitchAndItsSettingsOutlastTheLoad() {
    String template = "/_index_template/" + shop.index;
    shop.search.put(
        template,
        """
        {"index_patterns": ["%1$s-*"], "template": {"aliases": {"%1$s": {"is_write_index": true}, "%2$s": %3$s},
          "settings": {"number_of_replicas": 2, "refresh_interval": "7s"}}}"""
            .formatted(shop.index, own, FILTERED));
    try {
      shop.admin.awaitSuccess(shop.apply("?switch=manual", TITLES));
      assertThat(shop.search.exists(own + "," + shop.index)).isFalse();
      shop.run("/switch");
      String first = shop.behindAlias();
      assertThat(indicesFoundBy(own)).containsExactly(first);
      assertThat(settings()).containsExactly("2", "7s");

      shop.admin.awaitSuccess(
          shop.apply(
              "?switch=manual",
              "{table: $goods, fields: [code], settings: {refresh_interval: 9s}}"));
      assertThat(shop.search.indicesBehind(own + "," + shop.index)).containsExactly(first);
      shop.run("/switch");
      assertThat(indicesFoundBy(own)).containsExactly(shop.behindAlias()).doesNotContain(first);
      assertThat(settings()).containsExactly("2", "9s");

      assertThat(shop.put("", "{table: $goods, fields: [code]}").status()).isEqualTo(200);
      assertThat(settings()).containsExactly("2", "7s");
    } finally {
      shop.search.delete(template);
    }
  }

  @Test
  void aLateWriteDoesNotCreateADroppedIndexAgain() {
    shop.live(TITLES);
    HeldBulk late = OperatedService.PROXY.holdNextBulk(request -> request.contains(shop.index));
    JsonNode job = shop.admin.reindex(shop.index);
    late.awaitArrival();
    shop.admin.delete("/api/jobs/" + job.path("id"));
    shop.await("the generation to be dropped", () -> shop.physicalIndices().size() == 1);

    late.release();

    assertThat(shop.physicalIndices()).containsExactly(shop.behindAlias());
    shop.scenario.assertEquals(TITLES_SQL);
  }

  @Test
  void aSlowClusterDoesNotCostTheTransactionThatWaitsForIt() {
    try (var other = new Shop(3).live(TITLES).live(CODES)) {
      String serving = shop.live(TITLES).behindAlias();
      HeldBulk settings =
          OperatedService.PROXY.holdNext(
              request -> request.startsWith("/" + serving + "/_settings\n"));
      HeldBulk move =
          OperatedService.PROXY.holdNext(
              request -> request.startsWith("/_aliases") && request.contains(other.index));
      var applying =
          CompletableFuture.supplyAsync(
              () ->
                  shop.put(
                      "", "{table: $goods, fields: [title], settings: {refresh_interval: 7s}}"),
              Daemons.POOL);
      JsonNode rollback = other.post("/rollback").json();
      settings.awaitArrival();
      move.awaitArrival();

      Await.pause(Duration.ofSeconds(9)); // MySQL cuts a transaction that is silent for eight.
      settings.release();
      move.release();

      assertThat(Await.result(applying).status()).isEqualTo(200);
      assertThat(shop.admin.call("GET", shop.scenario.path("/definition"), null).body())
          .contains("7s");
      other.admin.awaitSuccess(rollback);
      other.scenario.assertEquals(TITLES_SQL);
    }
  }

  /** The index of each hit. */
  private List<String> indicesFoundBy(String expression) {
    shop.search.refresh(expression);
    return shop.search.get("/" + expression + "/_search").findValuesAsString("_index");
  }

  private List<String> settings() {
    JsonNode index = shop.search.get("/" + shop.index + "/_settings").findValue("index");
    return List.of(
        index.path("number_of_replicas").asString(""), index.path("refresh_interval").asString(""));
  }
}
