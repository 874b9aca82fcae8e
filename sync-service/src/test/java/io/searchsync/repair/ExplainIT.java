package io.searchsync.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.samples.Numbers;
import io.searchsync.scenario.Scenario;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Explaining and rewriting single documents. */
class ExplainIT {
  @AutoClose private final Scenario shop = new Scenario();
  private final Tampering tamper = new Tampering(shop);

  @Test
  void givesEachVerdict() {
    shop.sql(
        """
        CREATE TABLE $goods (id VARCHAR(20) PRIMARY KEY, code VARCHAR(9), price DECIMAL(10, 2));
        INSERT INTO $goods VALUES ('a/b ?%', '1', 9.90), ('free', '2', 0), ('refused', 'no number', 1), ('edited', '4', 1), ('lost', '5', 1), ('late', '6', 1)""");
    shop.define(
        "{table: $goods, where: price > 0, fields: {price: {}, code: {mapping: {type: integer}}}}");
    tamper.update("edited", "{\"price\": 2.5}");
    tamper.delete("lost");
    tamper.put("stranger", "{\"price\": 1}");

    JsonNode equal = shop.admin().get(shop.path("/documents?id=" + RestClient.encode("a/b ?%")));
    assertThat(equal.get("verdict").asString()).isEqualTo("equal");
    assertThat(equal.at("/index/price").asDouble())
        .isEqualTo(equal.at("/mysql/price").asDouble())
        .isEqualTo(9.9);
    assertThat(equal.get("differences")).isEmpty();

    assertThat(verdict("free")).isEqualTo("filtered-out");
    assertThat(verdict("nobody")).isEqualTo("absent");
    assertThat(verdict("refused")).isEqualTo("dead-lettered");
    assertThat(explain("refused").get("reason").asString()).contains("code");
    assertThat(List.of(verdict("edited"), verdict("lost"), verdict("stranger")))
        .containsOnly("drifted");
    assertThat(explain("edited").get("differences"))
        .singleElement()
        .satisfies(
            difference -> {
              assertThat(difference.get("field").asString()).isEqualTo("price");
              assertThat(difference.get("mysql").asDouble()).isEqualTo(1);
              assertThat(difference.get("index").asDouble()).isEqualTo(2.5);
            });

    shop.search.put("/" + shop.index + "/_settings", "{\"index.blocks.write\": true}");
    shop.sql("UPDATE $goods SET price = 3 WHERE id = 'late'");
    JsonNode late = explain("late");
    shop.search.put("/" + shop.index + "/_settings", "{\"index.blocks.write\": false}");
    assertThat(late.get("verdict").asString()).isEqualTo("in-flight");
    assertThat(late.at("/differences/0/field").asString()).isEqualTo("price");
    shop.sync();
    assertThat(verdict("late")).isEqualTo("equal");
  }

  @Test
  void resyncRewritesOnlyTheChosenDocuments() {
    shop.sql(
        "CREATE TABLE $goods (id INT PRIMARY KEY, seller INT, title VARCHAR(9)); INSERT INTO $goods SELECT n, n, 'old' FROM "
            + Numbers.table(20));
    shop.define(
        "{table: $goods, routing: seller, settings: {number_of_shards: 3}, fields: [title]}");
    tamper.unlogged("UPDATE $goods SET title = 'new', seller = 0; DELETE FROM $goods WHERE id = 3");

    assertThat(resync("{\"ids\": [1, \"2\", 3]}").get("rewritten").asInt()).isEqualTo(3);
    assertThat(resync("{\"where\": \"id > 15\"}").get("rewritten").asInt()).isEqualTo(5);

    shop.assertEquals(
        "SELECT id, JSON_OBJECT('title', IF(id < 3 OR id > 15, 'new', 'old')) AS doc FROM $goods");
    long version = explain("1").get("version").asLong();
    assertThat(resync("{\"where\": \"TRUE\"}").get("rewritten").asInt()).isEqualTo(19);
    assertThat(explain("1").get("version").asLong())
        .as("an equal document is written too")
        .isGreaterThan(version);
    tamper.assertClean(19);
  }

  @Test
  void resyncRefusesWhatItCannotDo() {
    shop.sql(
        "CREATE TABLE $goods (id BIGINT PRIMARY KEY, title VARCHAR(9)); INSERT INTO $goods VALUES (0, 'a'), (5, 'b')");
    shop.define("{table: $goods, fields: [title]}");

    Map.of(
            "",
            "either ids or where",
            "{\"ids\": [1], \"where\": \"TRUE\"}",
            "either ids or where",
            "{\"ids\": ",
            "not JSON",
            "{\"ids\": [[1]]}",
            "strings and whole numbers",
            "{\"ids\": [" + "1,".repeat(10_000) + "1]}",
            "10001 entries",
            "{\"where\": \"titel = 'a'\"}",
            "title",
            "{\"where\": \"id IN (SELECT 1)\"}",
            "subquer")
        .forEach(
            (body, complaint) -> {
              var reply = shop.admin().call("POST", shop.path("/resync"), body);
              assertThat(reply.status()).as(reply.body()).isEqualTo(400);
              assertThat(reply.body()).contains(complaint);
            });

    JsonNode overflowing =
        shop.admin()
            .awaitJob(
                shop.admin()
                    .post(shop.path("/resync"), "{\"where\": \"id * 9223372036854775807 > 0\"}"));
    assertThat(overflowing.get("state").asString()).isEqualTo("failed");
    assertThat(overflowing.get("error").asString()).contains("out of range");
  }

  private JsonNode resync(String body) {
    return shop.admin().awaitSuccess(shop.admin().post(shop.path("/resync"), body)).get("result");
  }

  private JsonNode explain(String id) {
    return shop.admin().get(shop.path("/documents/" + id));
  }

  private String verdict(String id) {
    return explain(id).get("verdict").asString();
  }
}
