package io.searchsync.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.faults.Together;
import io.searchsync.ops.process.Await;
import io.searchsync.scenario.PrivateService;
import io.searchsync.scenario.Scenario;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tables are dropped, created and filled as a dump does it. */
class RestoredTablesIT {
  private static final String EXPECTED =
      "SELECT g.id, JSON_OBJECT('price', price, 'brand', b.name) AS doc FROM $goods g LEFT JOIN $brands b ON b.id = g.brand_id";
  private static final String GOODS =
      "CREATE TABLE $goods (id INT PRIMARY KEY, price INT, brand_id INT, KEY (brand_id))";
  private static final String BRANDS =
      "CREATE TABLE $brands (id INT PRIMARY KEY, name VARCHAR(20))";
  private static final int ROWS = 8;

  @Test
  void theIndexKeepsItsDocumentsUntilTheTablesHaveSettled() {
    Together.run(
        () -> restore(true),
        () -> restore(false),
        this::restoreUnnoticedByAnyCall,
        this::restoreThatPauses);
  }

  private static void restore(boolean logged) {
    try (Scenario shop = live()) {
      Map<String, JsonNode> before = shop.search.sources(shop.index);
      shop.sql("SET sql_log_bin = " + (logged ? 1 : 0));
      shop.sql("DROP TABLE $goods; " + GOODS + "; /*!40000 ALTER TABLE $goods DISABLE KEYS */");
      // The dump lacks the last row, and takes longer than a table needs to settle.
      for (int id = 1; id < ROWS; id++) {
        Await.pause(Duration.ofMillis(900));
        assertThat(shop.search.sources(shop.index).keySet()).isEqualTo(before.keySet());
        shop.sql("INSERT INTO $goods VALUES (?, 2, 1)", id);
      }
      assertThat(shop.status().path("owedReconcile").asString()).contains("created anew");
      shop.assertEquals(EXPECTED);
      assertThat(shop.search.count(shop.index)).isEqualTo(ROWS - 1);
    }
  }

  private void restoreUnnoticedByAnyCall() {
    try (Scenario shop = live()) {
      shop.sql("SET sql_log_bin = 0; DROP TABLE $brands; " + BRANDS);
      Await.pause(Duration.ofSeconds(5)); // An empty table gets longer to settle.
      assertThat(shop.value("1", "/brand")).isEqualTo("old");
      shop.sql("INSERT INTO $brands VALUES (1, 'restored')");
      shop.awaitValue("1", "/brand", "restored");
      shop.assertEquals(EXPECTED);
    }
  }

  private void restoreThatPauses() {
    try (Scenario shop = live()) {
      shop.sql(
          "SET sql_log_bin = 0; DROP TABLE $goods; "
              + GOODS
              + "; INSERT INTO $goods VALUES (1, 2, 1)");
      shop.assertEquals(EXPECTED);
      shop.sql("INSERT INTO $goods VALUES (2, 2, 1), (3, 2, 1)");
      shop.awaitValue("3", "/price", "2");
      shop.assertEquals(EXPECTED);
    }
  }

  private static Scenario live() {
    Scenario shop = PrivateService.scenario().allowRepairs();
    shop.sql(GOODS + "; " + BRANDS + "; INSERT INTO $brands VALUES (1, 'old')");
    IntStream.rangeClosed(1, ROWS)
        .forEach(id -> shop.sql("INSERT INTO $goods VALUES (?, 1, 1)", id));
    shop.define(
        "{table: $goods, fields: {price: , brand: {one: $brands, join: {brand_id: id}, value: name}}}");
    shop.assertEquals(EXPECTED);
    Await.pause(Duration.ofSeconds(1)); // Creation times are in whole seconds.
    return shop;
  }
}
