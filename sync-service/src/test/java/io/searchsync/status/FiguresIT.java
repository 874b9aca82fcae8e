package io.searchsync.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.faults.Together;
import io.searchsync.scenario.PrivateService;
import io.searchsync.scenario.Scenario;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The lag, the count of waiting changes and the rates are true wherever changes wait. */
class FiguresIT {
  private static final String DEFINITION =
      "{table: $goods, fields: {price: , brand: {one: $brands, join: {brand_id: id}, value: name}}}";

  @Test
  void theLagGrowsWhereverAChangeWaits() {
    Together.run(this::paused, this::behindOnAFanOut, this::frozenByADroppedColumn);
  }

  private void paused() {
    try (Scenario shop = live()) {
      shop.admin().post(shop.path("/pause"));
      shop.sql("UPDATE $goods SET price = 2 WHERE id < 700");
      awaitLag(shop, 700);
      assertThat(shop.metric("index_waiting")).isEqualTo(700);
      shop.admin().post(shop.path("/resume"));
      assertCaughtUp(shop);
    }
  }

  private void behindOnAFanOut() {
    try (Scenario shop = live()) {
      // The event itself writes nothing, and is settled once its task is stored.
      String settings = "/" + shop.index + "/_settings";
      shop.search.put(settings, "{\"index.blocks.write\": true}");
      shop.sql("UPDATE $brands SET name = 'new'");
      awaitLag(shop, 1);
      shop.search.put(settings, "{\"index.blocks.write\": null}");
      assertCaughtUp(shop);
    }
  }

  private void frozenByADroppedColumn() {
    try (Scenario shop = live()) {
      shop.sql("ALTER TABLE $goods DROP price; DELETE FROM $goods WHERE id = 1");
      awaitLag(shop, 1);
      shop.allowRepairs().sql("ALTER TABLE $goods ADD price INT");
      assertCaughtUp(shop);
    }
  }

  @Test
  void aChangeCountsOnceHoweverManyGenerationsTakeIt() {
    try (Scenario shop = live()) {
      shop.admin().awaitSuccess(shop.admin().reindex(shop.index));
      shop.sync();
      List<String> metrics =
          List.of("changes_seen_total", "events_published_total", "documents_written_total");
      List<Long> before = metrics.stream().map(shop::metric).toList();
      shop.sql("UPDATE $goods SET price = 2 WHERE id < 10");
      shop.sync();

      assertThat(shop.status().path("generations")).hasSize(2);
      assertThat(metrics.stream().map(shop::metric))
          .isEqualTo(before.stream().map(count -> count + 10).toList());
    }
  }

  private static void awaitLag(Scenario shop, int waiting) {
    shop.service.await(
        waiting + " changes to have waited for four seconds",
        () -> {
          JsonNode status = shop.status();
          return status.path("lagMillis").asLong() > 4000
              && status.path("waiting").asInt(0) == waiting;
        });
  }

  private static void assertCaughtUp(Scenario shop) {
    shop.assertEquals(
        "SELECT g.id, JSON_OBJECT('price', price, 'brand', b.name) AS doc FROM $goods g JOIN $brands b");
    JsonNode status = shop.status();
    assertThat(status.path("waiting").asInt(-1)).isZero();
    assertThat(status.path("lagMillis").asLong())
        .isEqualTo(status.path("captureLagMillis").asLong());
  }

  private static Scenario live() {
    Scenario shop = PrivateService.scenario();
    shop.sql(
        """
        CREATE TABLE $brands (id INT PRIMARY KEY, name VARCHAR(20));
        CREATE TABLE $goods (id INT PRIMARY KEY, price INT, brand_id INT, KEY (brand_id));
        CREATE TABLE $digits (d INT PRIMARY KEY);
        INSERT INTO $digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
        INSERT INTO $brands VALUES (1, 'old');
        INSERT INTO $goods SELECT a.d * 1000 + b.d * 100 + c.d * 10 + e.d, 1, 1 FROM $digits a, $digits b, $digits c, $digits e WHERE a.d < 2""");
    shop.define(DEFINITION);
    return shop;
  }
}
