package io.searchsync.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.Reply;
import io.searchsync.scenario.Scenario;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A serving generation takes another definition, and goes on following every table. */
class InPlaceIT {
  private static final String TABLES =
      """
      CREATE TABLE $goods (id INT PRIMARY KEY, title VARCHAR(20), sales INT, brand_id INT);
      CREATE TABLE $skus (id INT PRIMARY KEY, goods INT, price INT);
      INSERT INTO $goods VALUES (1, 'pot', 0, 1), (2, 'pan', 0, 2);
      INSERT INTO $skus VALUES (1, 1, 5), (2, 2, 7)""";

  @AutoClose private final Scenario shop = new Scenario();

  @Test
  void anAddedJoinIsFilledInAndFollowedThoughItRenumbersTheOthers() {
    shop.sql(TABLES);
    shop.sql(
        "CREATE TABLE $brands (id INT PRIMARY KEY, name TEXT); INSERT INTO $brands VALUES (1, 'Acme'), (2, 'Bolt')");
    String lowest = "lowest: {many: $skus, join: {id: goods}, aggregate: MIN(price)}";
    shop.define("{table: $goods, fields: {title: , sales: , %s}}".formatted(lowest));
    List<String> generation = shop.search.indicesBehind(shop.index);
    String yaml =
        "{table: $goods, fields: {title: , brand: {one: $brands, join: {brand_id: id}, fields: [name]}, %s}}"
            .formatted(lowest);
    JsonNode plan = shop.apply("?dryRun=true", yaml);
    assertThat(plan.path("action").asString()).isEqualTo("reindex");
    assertThat(plan.path("couldBeInPlace").asBoolean()).isTrue();
    assertThat(shop.apply("?dryRun=true&inPlace=true", yaml).path("action").asString())
        .isEqualTo("in-place");

    assertThat(shop.apply("?inPlace=true", yaml).at("/result/repaired").asInt()).isEqualTo(2);
    String goods =
        "SELECT id, JSON_OBJECT('title', title, 'lowest', (SELECT MIN(price) FROM $skus WHERE goods = g.id), 'brand', (SELECT JSON_OBJECT('name', name) FROM $brands WHERE id = brand_id)) AS doc FROM $goods g";
    shop.assertEqualsAfterRepair(goods);
    shop.sql(
        "UPDATE $brands SET name = 'Zed' WHERE id = 1; UPDATE $skus SET price = 1 WHERE id = 2");
    shop.assertEquals(goods);
    assertThat(shop.find(shop.index, "{\"match\": {\"brand.name\": \"zed\"}}"))
        .containsExactly("1");
    assertThat(shop.metric("reconcile_drift_total")).isZero();

    assertThat(
            shop.apply("", yaml.replace("title: ", "title: {counter: true}"))
                .path("action")
                .asString())
        .isEqualTo("settings");
    for (String refused :
        List.of(
            "title: {mapping: {type: keyword}}", "title: , sales: {mapping: {type: keyword}}")) {
      Reply reply =
          shop.admin()
              .sendDefinition(
                  shop.index, "?inPlace=true", shop.expand(yaml.replace("title: ", refused)));
      assertThat(reply.status()).isEqualTo(409);
      assertThat(reply.body())
          .contains("another mapping for " + (refused.contains("sales") ? "sales" : "title"));
    }
    assertThat(
            shop.admin()
                .sendDefinition(
                    shop.index,
                    "?inPlace=true",
                    shop.expand(yaml.replace("$goods,", "$goods, where: id > 1,")))
                .body())
        .contains("which rows pass `where`");
    assertThat(shop.search.indicesBehind(shop.index)).isEqualTo(generation);
  }

  @Test
  void anIndexThatACrashLeftClosedIsOpenedAgain() {
    shop.sql(TABLES);
    shop.define("{table: $goods, fields: [title]}");
    String physical = "/" + shop.search.indicesBehind(shop.index).get(0);
    ObjectNode meta = (ObjectNode) shop.search.get(physical + "/_mapping").findValue("_meta");
    shop.search.post(physical + "/_close");
    meta.withObjectProperty("searchsync").put("unsettled", true);
    shop.search.put(physical + "/_mapping", "{\"_meta\": " + meta + "}");
    shop.service.await(
        "the guard", () -> shop.search.get(physical + "/_mapping").findValue("unsettled") == null);
    shop.assertEquals("SELECT id, JSON_OBJECT('title', title) AS doc FROM $goods");
  }
}
