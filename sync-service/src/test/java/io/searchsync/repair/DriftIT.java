package io.searchsync.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.samples.Numbers;
import io.searchsync.repair.Tampering.Counts;
import io.searchsync.scenario.Scenario;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What a pass must find, with exact counts. */
class DriftIT {
  private static final String TITLES = "SELECT id, JSON_OBJECT('title', title) AS doc FROM $goods";

  @AutoClose private final Scenario shop = new Scenario();
  private final Tampering tamper = new Tampering(shop);

  @Test
  void findsEveryKindOfDamageAndNamesTheFields() {
    shop.sql(
        "CREATE TABLE $goods (id INT PRIMARY KEY, title VARCHAR(50), price DECIMAL(30, 20), stock INT);"
            + "INSERT INTO $goods SELECT n, CONCAT('item ', n), n, 5 FROM "
            + Numbers.table(3000)
            + ";"
            + "UPDATE $goods SET title = NULL WHERE id = 700; INSERT INTO $goods VALUES (-900, 'below', 1, 1), (900000, 'above', 1, 1)");
    shop.define("{table: $goods, settings: {number_of_shards: 3}, fields: [title, price, stock]}");
    tamper.assertClean(3002);

    tamper.delete("10");
    tamper.update("20", "{\"title\": \"edited\"}");
    tamper.put("30", "{\"title\": \"replaced\"}");
    tamper.put("no-key", "{\"title\": \"stranger\"}");
    tamper.put("040", "{\"title\": \"another spelling of 40\"}");
    tamper.put("5000000", "{\"title\": \"far beyond\"}");
    tamper.unlogged(
        """
        INSERT INTO $goods VALUES (4000, 'unseen', 1, 1);
        DELETE FROM $goods WHERE id IN (-900, 1500, 900000);
        UPDATE $goods SET title = CONCAT('item ', 1003 - id) WHERE id IN (501, 502);
        UPDATE $goods SET stock = 6 WHERE id IN (601, 602, 603, 604);
        UPDATE $goods SET title = '' WHERE id = 700;
        UPDATE $goods SET price = price + 0.00000000000000000001 WHERE id = 800""");

    JsonNode report = tamper.assertFoundAndRepaired(3000, 2, 10, 6);
    assertThat(Tampering.samples(report))
        .containsExactlyInAnyOrder(
            "missing 10",
            "missing 4000",
            "stale 20 title",
            "stale 30 price,stock,title",
            "stale 501 title",
            "stale 502 title",
            "stale 601 stock",
            "stale 602 stock",
            "stale 603 stock",
            "stale 604 stock",
            "stale 700 title",
            "stale 800 price",
            "orphaned no-key",
            "orphaned 040",
            "orphaned 5000000",
            "orphaned -900",
            "orphaned 1500",
            "orphaned 900000");
    assertThat(report.get("slots").toString())
        .isEqualTo("{\"hashed\":false,\"first\":-900,\"last\":900000}");
    assertThat(report.get("ranges").toString())
        .contains("{\"first\":601,\"last\":604,\"documents\":4}");
    shop.assertEquals(
        "SELECT id, JSON_OBJECT('title', title, 'price', IF(id = 800, JSON_EXTRACT(CONCAT('\"', price, '\"'), '$'), JSON_EXTRACT(CONCAT(price), '$')), 'stock', stock) AS doc FROM $goods");

    assertThat(shop.admin().metric("searchsync_reconcile_drift_total", shop.index))
        .isEqualTo(2 * 18);
    assertThat(shop.admin().metric("searchsync_reconcile_repaired_total", shop.index))
        .isEqualTo(18);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      sparse and negative | id BIGINT PRIMARY KEY                        | (n - 1200) * n * n * 977       | id
      19 digits           | id BIGINT PRIMARY KEY                        | 9223372036854775807 - n * 3    | id
      19 digits, negative | id BIGINT PRIMARY KEY                        | -9223372036854775807 + n * 3   | id
      unsigned, 20 digits | id BIGINT UNSIGNED PRIMARY KEY               | 18446744073709551615 - n + 1   | id
      UUID                | id BINARY(16) PRIMARY KEY                    | UNHEX(LEFT(SHA2(n, 256), 32))  | LOWER(HEX(id))
      composite           | a INT, b VARCHAR(9), PRIMARY KEY (a, b)      | n % 7, CONCAT('x:', n)         | CONCAT(a, ':', REPLACE(b, ':', '%3A'))
      case-insensitive    | id VARCHAR(40) COLLATE utf8mb4_general_ci PRIMARY KEY | CONCAT(IF(n % 2, 'a', 'A'), LEFT(SHA2(n, 256), 32)) | id
      """)
  void findsDriftUnderAnyKey(String name, String key, String value, String id) {
    shop.sql(
        "CREATE TABLE $goods ("
            + key
            + ", n INT, title VARCHAR(50)); INSERT INTO $goods SELECT "
            + value
            + ", n, 'old' FROM "
            + Numbers.table(2500));
    shop.define("{table: $goods, settings: {number_of_shards: 2}, fields: [title]}");

    tamper.put("stranger", "{}");
    tamper.unlogged(
        "DELETE FROM $goods WHERE n IN (1, 1200, 2500); UPDATE $goods SET title = 'new' WHERE n % 500 = 2;"
            + "INSERT INTO $goods SELECT "
            + value
            + ", n, 'unseen' FROM (SELECT 2600 AS n UNION SELECT 2601) more");

    tamper.assertFoundAndRepaired(2499, 2, 5, 4);
    shop.assertEquals("SELECT " + id + " AS id, JSON_OBJECT('title', title) AS doc FROM $goods");
  }

  @Test
  void aKeyThatChangedOnlyItsCaseIsOneOrphanAndOneMissing() {
    shop.sql(
        "CREATE TABLE $goods (id VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY, title VARCHAR(9)); INSERT INTO $goods VALUES ('ab', 'x'), ('cd', 'y')");
    shop.define("{table: $goods, fields: [title]}");

    tamper.unlogged("UPDATE $goods SET id = 'AB' WHERE id = 'ab'");

    assertThat(Tampering.samples(tamper.assertFoundAndRepaired(2, 1, 0, 1)))
        .containsExactlyInAnyOrder("missing AB", "orphaned ab");
    shop.assertEquals(TITLES);
  }

  @Test
  void findsDriftInJoinedAndRoutedDocuments() {
    shop.sql(
        "CREATE TABLE $goods (id INT PRIMARY KEY, seller INT, listed BOOLEAN); CREATE TABLE $skus (id INT PRIMARY KEY, goods_id INT, stock INT, KEY (goods_id));"
            + "INSERT INTO $goods SELECT n, n % 10, TRUE FROM "
            + Numbers.table(50)
            + "; INSERT INTO $skus SELECT id, id, 1 FROM $goods");
    shop.define(
        """
        table: $goods
        where: listed
        routing: seller
        settings: {number_of_shards: 5}
        fields:
          skus: {many: $skus, join: {id: goods_id}, mapping: {type: nested}, fields: [stock]}
        """);

    // Of ten routings, some lead to the document's own shard and some to another.
    tamper.unlogged(
        "UPDATE $skus SET stock = 2 WHERE id = 1; UPDATE $goods SET listed = FALSE WHERE id = 2; UPDATE $goods SET seller = 77 WHERE id BETWEEN 11 AND 19");
    tamper.put("3?routing=" + routingToAnotherShard("3"), "{}");
    tamper.put("99?routing=5", "{}");

    JsonNode report = tamper.assertFoundAndRepaired(49, 0, 10, 3);
    assertThat(Tampering.samples(report))
        .contains(
            "stale 1 skus[0].stock",
            "stale 11 _routing",
            "orphaned 2",
            "orphaned 3",
            "orphaned 99");
    shop.assertEquals(
        "SELECT g.id, JSON_OBJECT('skus', JSON_ARRAY(JSON_OBJECT('stock', stock))) AS doc FROM $goods g JOIN $skus s ON goods_id = g.id WHERE listed");
  }

  private String routingToAnotherShard(String routing) {
    Function<String, JsonNode> shard =
        value ->
            shop.search
                .get("/" + shop.index + "/_search_shards?routing=" + value)
                .at("/shards/0/0/shard");
    return IntStream.range(0, 100)
        .mapToObj(Integer::toString)
        .filter(other -> !shard.apply(other).equals(shard.apply(routing)))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void whatCannotBeRepairedIsDriftOnceAndThenADeadLetter() {
    shop.sql(
        "CREATE TABLE $goods (id VARCHAR(600) PRIMARY KEY, title VARCHAR(9)); INSERT INTO $goods VALUES ('a', '1'), ('b', '2'), ('c', '3')");
    shop.define("{table: $goods, fields: {title: {mapping: {type: integer}}}}");

    tamper.put("a?version=9000000000000000000&version_type=external", "{\"title\": \"7\"}");
    tamper.unlogged(
        "UPDATE $goods SET title = 'no number' WHERE id = 'b'; INSERT INTO $goods VALUES (REPEAT('k', 513), '4'), ('', '5')");

    JsonNode report = tamper.pass(true);
    assertThat(Counts.of(report)).isEqualTo(new Counts(5, 0, 2, 0, 0));
    assertThat(report.get("unchecked").asInt()).isEqualTo(2);
    assertThat(report.get("deadLettered").asInt()).isEqualTo(4);
    assertThat(shop.admin().get(shop.path("/documents/a")).get("reason").asString())
        .contains("Reindex");
    shop.service.await("the gauge", () -> shop.metric("reconcile_unrepaired") == 4);

    for (boolean repair : new boolean[] {true, false}) {
      report = tamper.pass(repair);
      assertThat(report.get("clean").asBoolean()).as(report::toString).isTrue();
      assertThat(report.get("deadLettered").asInt()).isEqualTo(4);
    }
    shop.service.await("the gauge", () -> shop.metric("reconcile_unrepaired") == 0);
    assertThat(shop.metric("reconcile_drift_total")).isEqualTo(4);
    assertThat(shop.metric("dead_letters")).isEqualTo(4);

    // A dead letter hides no other drift.
    tamper.delete("c");
    assertThat(Counts.of(tamper.pass(true))).isEqualTo(new Counts(5, 1, 0, 0, 1));
  }

  @ParameterizedTest
  @CsvSource({"INT", "VARCHAR(9)"})
  void repairsAnIndexThatIsWrongThroughout(String keyType) {
    shop.sql(
        "CREATE TABLE $goods (id "
            + keyType
            + " PRIMARY KEY, title VARCHAR(9)); INSERT INTO $goods SELECT n, 'old' FROM "
            + Numbers.table(1500));
    // A small window makes every listing take several pages.
    shop.define(
        "{table: $goods, settings: {number_of_shards: 3, max_result_window: 300}, fields: [title]}");

    tamper.unlogged("DELETE FROM $goods WHERE id + 0 > 500; UPDATE $goods SET title = 'new'");

    JsonNode report = tamper.assertFoundAndRepaired(500, 0, 500, 1000);
    assertThat(report.get("samples")).hasSize(20);
    assertThat(report.get("ranges").size()).isBetween(1, 100);
    assertThat(shop.search.count(shop.index)).isEqualTo(500);
  }

  @ParameterizedTest
  @CsvSource({"INT", "VARCHAR(9)"})
  void heavyLiveWritesAreNoDriftAndHideNone(String keyType) {
    shop.sql(
        "CREATE TABLE $goods (id "
            + keyType
            + " PRIMARY KEY, title VARCHAR(20), listed BOOLEAN); INSERT INTO $goods SELECT n, 'old', TRUE FROM "
            + Numbers.table(2000));
    shop.define("{table: $goods, where: listed, fields: [title]}");
    tamper.delete("2000");

    var passesDone = new AtomicBoolean();
    var writes =
        CompletableFuture.runAsync(
            () -> {
              var random = new Random(1);
              for (int round = 0; !passesDone.get() && round < 100_000; round++) {
                shop.sql(
                    ("UPDATE $goods SET listed = NOT listed WHERE id IN ('%d', '%d'); UPDATE $goods SET title = '%d' WHERE id = '%d';"
                            + "DELETE FROM $goods WHERE id = '%d'; INSERT IGNORE INTO $goods VALUES ('%d', 'again', TRUE)")
                        .formatted(
                            random.nextInt(10),
                            random.nextInt(10),
                            round,
                            random.nextInt(1999),
                            random.nextInt(1999),
                            random.nextInt(1999)));
              }
            });
    try {
      for (int pass = 0; pass < 4; pass++) {
        assertThat(Tampering.samples(tamper.pass(false))).containsExactly("missing 2000");
      }
      assertThat(tamper.pass(true).get("repaired").asInt()).isOne();
    } finally {
      passesDone.set(true);
      writes.join();
    }
    shop.assertEquals(TITLES + " WHERE listed");
  }
}
