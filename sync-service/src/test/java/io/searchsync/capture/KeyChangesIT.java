package io.searchsync.capture;

import io.searchsync.scenario.PrivateService;
import io.searchsync.scenario.Scenario;
import io.searchsync.scenario.State;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A key changes under work that was cut by the old one. */
class KeyChangesIT {
  @AutoClose private final Scenario shop = PrivateService.scenario();

  @BeforeEach
  void create() {
    shop.sql(
        """
        CREATE TABLE $brands (id INT PRIMARY KEY, name VARCHAR(20));
        CREATE TABLE $goods (id INT PRIMARY KEY, shop INT NOT NULL, brand_id INT, KEY (brand_id));
        CREATE TABLE $digits (d INT PRIMARY KEY);
        INSERT INTO $digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
        INSERT INTO $brands VALUES (1, 'old');
        INSERT INTO $goods SELECT a.d * 10 + b.d, 7, 1 FROM $digits a, $digits b""");
    shop.define(
        "{table: $goods, fields: {brand: {one: $brands, join: {brand_id: id}, value: name}}}");
  }

  @Test
  void aLoadStartsOverAndAFanOutEnds() {
    JsonNode job = shop.admin().post(shop.path("/reindex?rate=10"));
    String jobPath = "/api/jobs/" + job.path("id").asString();
    shop.service.await(
        "a page of the load", () -> shop.admin().get(jobPath).path("done").asInt() > 0);
    shop.admin().post(shop.path("/pause"));
    // As a fan-out stands between two of its pages.
    shop.state()
        .execute(
            "INSERT INTO task (generation, kind, spec, not_before) VALUES (?, 'fan-out', ?, %s)"
                .formatted(State.fromNow(Duration.ZERO)),
            shop.status().at("/generations/0/id").asLong(),
            "{\"watch\": 1, \"links\": [[\"1\"]], \"changedAt\": 0, \"after\": \"50\"}");
    shop.sql("ALTER TABLE $goods DROP PRIMARY KEY, ADD PRIMARY KEY (shop, id)");
    shop.service.await("readers to learn of it", () -> shop.status().hasNonNull("owedReconcile"));
    shop.admin().post(shop.path("/resume"));
    shop.admin().call("PATCH", jobPath + "?rate=0", null);

    shop.admin().awaitSuccess(job);
    shop.assertEqualsAfterRepair(
        "SELECT CONCAT(shop, ':', id) AS id, JSON_OBJECT('brand', 'old') AS doc FROM $goods");
    shop.admin().awaitState(shop.index, "live");
  }
}
