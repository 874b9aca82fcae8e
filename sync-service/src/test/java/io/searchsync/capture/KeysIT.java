package io.searchsync.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.scenario.HeldCommit;
import io.searchsync.scenario.PrivateService;
import io.searchsync.scenario.Scenario;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Keys, routing values and columns that are easily misread. */
class KeysIT {
  @AutoClose private final Scenario shop = new Scenario();

  @Test
  void textKeysKeepTheirSpellingAndOneTooLongIsADeadLetter() {
    shop.sql(
        """
        CREATE TABLE $goods (id VARCHAR(600) COLLATE utf8mb4_general_ci PRIMARY KEY, v INT);
        INSERT INTO $goods VALUES ('ab', 1), ('a:b/%', 2), (REPEAT('x', 513), 3), (REPEAT('y', 512), 4)""");
    shop.define("{table: $goods, fields: [v]}");
    String expected = "SELECT id, JSON_OBJECT('v', v) AS doc FROM $goods WHERE LENGTH(id) <= 512";
    shop.assertEquals(expected);

    shop.sql(
        """
        UPDATE $goods SET id = 'AB' WHERE id = 'ab';
        INSERT INTO $goods VALUES (REPEAT('耳', 171), 5), ('"\\\\\\n😀', 6)""");

    shop.assertEquals(expected);
    assertThat(shop.search.ids(shop.index)).contains("AB").doesNotContain("ab");
    assertThat(shop.deadLetters())
        .extracting(letter -> letter.path("id").asString().charAt(0))
        .containsExactlyInAnyOrder('x', '耳');

    shop.sql("UPDATE $goods SET id = 'short' WHERE v = 3; DELETE FROM $goods WHERE v = 5");

    shop.assertEquals(expected);
    assertThat(shop.deadLetters()).isEmpty();
  }

  @Test
  void compositeKeysStayDistinctAndARoutedDocumentHasOneCopy() {
    shop.sql(
        """
        CREATE TABLE $goods (a VARCHAR(9), b VARCHAR(9), seller VARCHAR(9), v INT, PRIMARY KEY (a, b));
        INSERT INTO $goods VALUES ('1', '23', 's', 1), ('1:2', '3', NULL, 2)""");
    shop.define(
        "{table: $goods, routing: seller, where: v > 0, settings: {number_of_shards: 3}, fields: [seller, v]}");
    String expected =
        """
        SELECT CONCAT(REPLACE(a, ':', '%3A'), ':', REPLACE(b, ':', '%3A')) AS id,
          JSON_OBJECT('seller', seller, 'v', v) AS doc FROM $goods WHERE v > 0""";

    shop.sql("INSERT INTO $goods VALUES ('12', '3', '', 3), ('1', '2:3', '耳 &', 4)");
    shop.assertEquals(expected);
    assertThat(shop.search.ids(shop.index))
        .containsExactlyInAnyOrder("1:23", "12:3", "1%3A2:3", "1:2%3A3");

    // Five values on three shards: some moves stay on their shard, and some leave it.
    for (String seller : List.of("'a'", "'b'", "NULL", "'c'", "'d'")) {
      shop.sql("UPDATE $goods SET seller = " + seller);
      shop.assertEquals(expected);
    }
    shop.sql(
        """
        UPDATE $goods SET seller = 'e'; UPDATE $goods SET seller = 'f';
        DELETE FROM $goods WHERE v = 1;
        UPDATE $goods SET seller = 'g', v = 0 WHERE v = 2;
        UPDATE $goods SET seller = 'h', a = 'moved' WHERE v = 3""");
    shop.assertEquals(expected);
    shop.sql("DELETE FROM $goods");
    shop.assertEmpty();
    shop.assertNoRepair();
  }

  @Test
  void oddColumnsAreNeitherShiftedNorLostAndJsonNeverGrowsTheMapping() {
    shop.sql(
        """
        CREATE TABLE $goods (hidden INT /*!80023 INVISIBLE */ /*M! INVISIBLE */, base INT, twice INT AS (base * 2) VIRTUAL, `a.b` INT,
          thrice INT AS (base * 3) STORED, `two words` INT, attributes JSON, `order` INT PRIMARY KEY);
        CREATE TABLE $notes (base INT, goods INT AS (base + 1) VIRTUAL, id INT PRIMARY KEY);
        INSERT INTO $goods (`order`, hidden, base, `a.b`, `two words`) VALUES (1, 2, 3, 4, 5)""");
    if (MySqlVersion.selected().isMySql8OrLater()) {
      shop.sql("CREATE INDEX sums ON $goods ((base + `a.b`)); ALTER TABLE $goods ADD later INT");
    }
    shop.define(
        """
        table: $goods
        fields:
          {hidden: , twice: , a.b: , thrice: , two words: , attributes: , order: ,
           notes: {many: $notes, join: {order: goods}, value: id}}""");
    JsonNode mapping = shop.search.get("/" + shop.index + "/_mapping");
    String manyKeys =
        IntStream.range(0, 3000)
            .mapToObj(i -> "\"k" + i + "\": 1")
            .collect(Collectors.joining(", ", "{", "}"));
    String expected =
        """
        SELECT `order` AS id, JSON_OBJECT('hidden', hidden, 'twice', twice, 'a.b', `a.b`, 'thrice', thrice,
          'two words', `two words`, 'attributes', attributes, 'order', `order`, 'notes', %s) AS doc FROM $goods g"""
            .formatted(Scenario.array("n.id", "n.id", "$notes n WHERE n.goods = g.`order`"));

    for (String change :
        List.of(
            "INSERT INTO $goods (`order`, attributes) VALUES (2, '"
                + manyKeys
                + "'), (3, '{\"k1\": {\"a\": 1}}')",
            "UPDATE $goods SET attributes = '{\"k1\": \"text\"}' WHERE `order` = 1",
            "UPDATE $goods SET hidden = 20",
            "UPDATE $goods SET base = 30",
            "UPDATE $goods SET `a.b` = 40",
            "UPDATE $goods SET `two words` = 50",
            "INSERT INTO $notes (id, base) VALUES (7, 0)",
            "UPDATE $notes SET base = 1",
            "DELETE FROM $notes; DELETE FROM $goods WHERE `order` = 3")) {
      shop.sql(change);
      shop.assertEquals(expected);
    }

    assertThat(shop.search.get("/" + shop.index + "/_mapping")).isEqualTo(mapping);
    shop.assertNoRepair();
  }

  @Test
  void commitThatSemiSyncHoldsBackIsNotReadTooEarly() {
    try (Scenario held = PrivateService.scenario()) {
      held.sql("CREATE TABLE $goods (id INT PRIMARY KEY, v INT); INSERT INTO $goods VALUES (1, 1)");
      held.define("{table: $goods, fields: [v]}");
      held.sync();

      try (var unused = new HeldCommit(held.session(), held.expand("UPDATE $goods SET v = 2"))) {
        held.service.await("the change's event", () -> held.metric("changes_seen_total") == 1);
        assertThat(held.admin().call("POST", held.path("/wait?timeout=1s"), null).status())
            .isEqualTo(504);
        assertThat(held.number("SELECT v FROM $goods")).isEqualTo(1);
      }

      held.assertEquals("SELECT 1 AS id, JSON_OBJECT('v', 2) AS doc");
      held.assertNoRepair();
    }
  }
}
