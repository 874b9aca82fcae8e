package io.searchsync.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.scenario.Scenario;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A row changes its routing value in the same update that gets its document refused. */
class RoutedDeadLettersIT {
  private static final String EXPECTED =
      "SELECT id, JSON_OBJECT('shop', shop, 'code', code, 'extra', CAST(extra AS SIGNED) * 2) AS doc FROM $goods";

  @AutoClose private final Scenario shop = new Scenario();

  @BeforeEach
  void load() {
    shop.sql(
        "CREATE TABLE $goods (id INT PRIMARY KEY, shop INT, code VARCHAR(20), extra VARCHAR(20))");
    IntStream.range(0, 12)
        .forEach(id -> shop.sql("INSERT INTO $goods VALUES (?, ?, '1', '1')", id, id));
    shop.define(
        """
        table: $goods
        routing: shop
        settings: {number_of_shards: 3}
        fields:
          shop:
          code: {mapping: {type: integer}}
          extra: {sql: "CAST(extra AS SIGNED) * 2"}
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"code = 'no number'", "extra = '9223372036854775807'"})
  void theLastGoodCopyStaysUntilItIsReplaced(String damage) {
    Map<String, JsonNode> before = shop.search.sources(shop.index);
    shop.sql("UPDATE $goods SET shop = shop + 100, " + damage);
    shop.assertEquals(before);
    shop.sql("UPDATE $goods SET shop = shop + 100");
    shop.assertEquals(before);
    assertThat(shop.deadLetters()).hasSize(12);

    shop.sql(
        "DELETE FROM $goods WHERE id < 4; UPDATE $goods SET code = '2', extra = '2' WHERE id < 8");
    shop.sync();
    shop.unlogged(
        "DELETE FROM $goods WHERE id < 10 AND id >= 8; UPDATE $goods SET code = '2', extra = '2'");
    shop.admin().awaitSuccess(shop.admin().post("/api/dead-letters/replay?index=" + shop.index));
    shop.assertEquals(EXPECTED);
    assertThat(shop.deadLetters()).isEmpty();
    assertThat(shop.admin().get("/api/jobs?kind=reconcile&index=" + shop.index)).isEmpty();
  }
}
