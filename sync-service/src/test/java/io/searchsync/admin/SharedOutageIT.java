package io.searchsync.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.servers.SharedServers;
import io.searchsync.scenario.Scenario;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The previous generation is skipped only for faults of its own. */
@Tag("once")
@Tag("slow")
class SharedOutageIT {
  @Test
  void anOutageOfTheClusterOwesNoPass() {
    try (var shop =
        new Scenario(OperatedService.DATABASE, OperatedService.service(), SharedServers.search())) {
      shop.sql(
          "CREATE TABLE $goods (id INT PRIMARY KEY, price INT); INSERT INTO $goods VALUES (1, 1)");
      shop.define("{table: $goods, fields: [price]}");
      shop.admin().awaitSuccess(shop.admin().reindex(shop.index));

      OperatedService.PROXY.answerBulks(503);
      try {

        shop.sql("UPDATE $goods SET price = 2");
        shop.admin().awaitState(shop.index, "stalled");
        long refused = OperatedService.PROXY.refusals();
        shop.service.await("more retries", () -> OperatedService.PROXY.refusals() > refused + 2);
      } finally {
        OperatedService.PROXY.restore();
      }

      shop.assertEquals("SELECT id, JSON_OBJECT('price', price) AS doc FROM $goods");
      assertThat(
              shop.state()
                  .number(
                      "SELECT COUNT(*) FROM debt JOIN generation g ON g.id = generation WHERE index_name = ?",
                      shop.index))
          .isZero();
    }
  }
}
