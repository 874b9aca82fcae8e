package io.searchsync.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.Daemons;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.SqlSession;
import io.searchsync.scenario.PrivateService;
import io.searchsync.scenario.Scenario;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Reads that cannot finish harm neither the primary nor other indices. */
class GentleReadsIT {
  /** As many as there are threads for live changes. */
  private static final int BLOCKED_INDICES = 8;

  private static final String BRANDED =
      "{table: $goods, fields: {price: , brand: {one: $brands, join: {brand_id: id}, value: name}}}";

  @AutoClose private final Scenario shop = PrivateService.scenario();

  @Test
  void aLockedTableStallsOnlyItsOwnIndicesAndLetsDdlThrough() {
    shop.sql(
        """
        CREATE TABLE $brands (id INT PRIMARY KEY, name VARCHAR(20));
        CREATE TABLE $goods (id INT PRIMARY KEY, price INT, brand_id INT, KEY (brand_id));
        INSERT INTO $brands VALUES (1, 'acme');
        INSERT INTO $goods VALUES (1, 1, 1)""");
    List<Scenario> blocked = Stream.generate(shop::sibling).limit(BLOCKED_INDICES).toList();
    try {
      var loads = blocked.stream().map(each -> Daemons.run(() -> each.define(BRANDED))).toList();
      shop.define("{table: $goods, fields: [price]}");
      loads.forEach(Await::result);
      shop.sync();

      try (SqlSession locker = shop.session().newSession()) {
        locker.execute(shop.expand("LOCK TABLES $brands WRITE"));
        shop.sql("UPDATE $goods SET price = 2");
        for (Scenario each : blocked) {
          assertThat(each.admin().awaitState(each.index, "stalled").path("reason").asString())
              .contains(shop.expand("$brands is locked"));
        }
        shop.sql("UPDATE $goods SET price = 3");
        shop.awaitValue("1", "/price", "3");
        assertThat(shop.status().path("state").asString()).isEqualTo("live");

        shop.sql("SET lock_wait_timeout = 10; ALTER TABLE $goods ADD note INT");
      }
      for (Scenario each : blocked) {
        each.awaitValue("1", "/price", "3");
      }
    } finally {
      blocked.forEach(Scenario::close);
    }
  }

  @Test
  void aCancelledJobsQueryIsStopped() {
    shop.sql(
        """
        CREATE TABLE $goods (id INT PRIMARY KEY, price INT);
        CREATE TABLE $digits (d INT PRIMARY KEY);
        INSERT INTO $digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
        INSERT INTO $goods SELECT a.d * 1000 + b.d * 100 + c.d * 10 + e.d, 1
          FROM $digits a, $digits b, $digits c, $digits e;
        ALTER TABLE $goods ADD slow CHAR(128) AS (SHA2(REPEAT('x', id * 1000), 512)) VIRTUAL""");
    shop.define("{table: $goods, where: id < 10, fields: [price]}");
    String running =
        shop.expand(
            "SELECT ID FROM information_schema.PROCESSLIST WHERE ID <> CONNECTION_ID() AND INFO LIKE '%$goods%slow%'");
    JsonNode job =
        shop.admin()
            .post(shop.path("/resync"), "{\"where\": \"slow = 'a' OR SHA2(slow, 256) = 'b'\"}");
    try {
      shop.service.await(
          "a query that takes minutes",
          () -> !shop.session().strings(running + " AND TIME >= 1").isEmpty());

      shop.admin().delete("/api/jobs/" + job.path("id").asString());

      Await.until(
          () -> "the query to end",
          Await.PATIENCE.dividedBy(10),
          () -> shop.session().strings(running).isEmpty());
    } finally {
      shop.session().strings(running).forEach(id -> shop.sql("KILL " + id));
    }
    assertThat(shop.admin().awaitJob(job).path("state").asString()).isEqualTo("cancelled");
    shop.admin().awaitState(shop.index, "live");
  }
}
