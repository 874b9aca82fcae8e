package io.searchsync.apply;

import static io.searchsync.scenario.Scenario.array;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.samples.RandomTables;
import io.searchsync.ops.samples.RandomTree;
import io.searchsync.ops.servers.Database;
import io.searchsync.scenario.Scenario;
import io.searchsync.scenario.SharedService;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Any change to any table that a document draws on reaches that document. */
class JoinsIT {
  private static final int TREES = 4;

  @AutoClose private final Scenario shop = new Scenario();

  @Test
  void everyKindOfJoinFollowsEveryKindOfChange() {
    shop.sql(
        """
        CREATE TABLE $goods (id INT PRIMARY KEY, brand VARCHAR(9) COLLATE utf8mb4_general_ci, maker VARCHAR(9) COLLATE utf8mb4_general_ci, successor INT);
        CREATE TABLE $brands (code VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY, name TEXT, city INT);
        CREATE TABLE $cities (id INT PRIMARY KEY, country INT);
        CREATE TABLE $countries (id INT PRIMARY KEY, name TEXT);
        CREATE TABLE $skus (id INT PRIMARY KEY, goods INT, stock INT);
        CREATE TABLE $tags (id INT PRIMARY KEY, name TEXT);
        CREATE TABLE $links (goods INT, tag INT);
        INSERT INTO $goods VALUES (1, 'acme', 'bolt', 2), (2, 'ÁCME ', NULL, NULL), (3, 'bolt', 'acme', 2);
        INSERT INTO $brands VALUES ('Acme', 'A', 1), ('BOLT', 'B', 2);
        INSERT INTO $cities VALUES (1, 1), (2, 2);
        INSERT INTO $countries VALUES (1, 'Chile'), (2, 'Peru');
        INSERT INTO $skus VALUES (1, 1, 5), (2, 1, 0), (3, 2, 7);
        INSERT INTO $tags VALUES (1, 'new'), (2, 'old');
        INSERT INTO $links VALUES (1, 1), (2, 1)""");
    shop.define(
        """
        table: $goods
        fields:
          brand:
            one: $brands
            join: {brand: code}
            fields:
              name:
              city: {one: $cities, join: {city: id}, fields: {country: {one: $countries, join: {country: id}, value: name}}}
          maker: {one: $brands, join: {maker: code}, value: name}
          forerunners: {many: $goods, join: {id: successor}, value: id}
          skus: {many: $skus, join: {id: goods}, where: stock > 0, fields: [id, stock]}
          stock: {many: $skus, join: {id: goods}, aggregate: SUM(stock)}
          tags: {many: $tags, through: {table: $links, join: {id: goods}}, join: {tag: id}, value: name}""");
    String goods =
        """
        SELECT id, JSON_OBJECT(
          'brand', (SELECT JSON_OBJECT('name', b.name, 'city',
              (SELECT JSON_OBJECT('country', (SELECT name FROM $countries WHERE id = c.country)) FROM $cities c WHERE c.id = b.city))
            FROM $brands b WHERE b.code = g.brand),
          'maker', (SELECT name FROM $brands WHERE code = g.maker),
          'stock', (SELECT SUM(stock) FROM $skus WHERE goods = g.id),
          'forerunners', %s, 'skus', %s, 'tags', %s) AS doc
        FROM $goods g"""
            .formatted(
                array("f.id", "f.id", "$goods f WHERE f.successor = g.id"),
                array(
                    "JSON_OBJECT('id', s.id, 'stock', s.stock)",
                    "s.id",
                    "$skus s WHERE s.goods = g.id AND s.stock > 0"),
                array(
                    "JSON_QUOTE(t.name)",
                    "t.id",
                    "$links l JOIN $tags t ON t.id = l.tag WHERE l.goods = g.id"));
    String skus =
        "SELECT id, JSON_OBJECT('brand', (SELECT brand FROM $goods WHERE id = s.goods)) AS doc FROM $skus s";
    try (Scenario second = shop.sibling()) {
      second.define(
          "{table: $skus, fields: {brand: {one: $goods, join: {goods: id}, value: brand}}}");
      shop.assertEquals(goods);

      for (String change :
          List.of(
              "UPDATE $skus SET goods = 3 WHERE id = 1",
              "DELETE FROM $skus WHERE id = 3",
              "UPDATE $skus SET stock = 5 - stock",
              "INSERT INTO $skus VALUES (4, 4, 1); INSERT INTO $links VALUES (4, 2)",
              "INSERT INTO $goods VALUES (4, 'none', 'BOLT', 1)",
              "UPDATE $links SET tag = 2 WHERE goods = 1; UPDATE $links SET goods = 3 WHERE goods = 2",
              "UPDATE $tags SET name = 'older' WHERE id = 2",
              "UPDATE $countries SET name = 'Chili' WHERE id = 1",
              "UPDATE $cities SET country = 1 WHERE id = 2",
              "UPDATE $brands SET name = 'AA' WHERE code = 'acme'",
              "UPDATE $brands SET code = 'NONE' WHERE code = 'bolt'",
              "UPDATE $goods SET successor = 3, brand = 'bolt' WHERE id = 1",
              "DELETE FROM $goods WHERE id = 3; DELETE FROM $countries")) {
        shop.sql(change);
        shop.assertEquals(goods);
        second.assertEquals(skus);
      }
      second.assertNoRepair();
    }
    shop.assertNoRepair();
  }

  @Test
  void unusedColumnsCostNothingAndAnOversizedDocumentNamesItsField() {
    Database own = SharedService.database();
    try (Database other = own.server().createDatabase()) {
      other.execute(
          """
          CREATE TABLE notes (id INT PRIMARY KEY, goods INT, body LONGTEXT, seen INT);
          INSERT INTO notes VALUES (1, 1, 'a', 0);
          GRANT SELECT ON %s.* TO %s"""
              .formatted(other.name(), own.user()));
      shop.sql(
          "CREATE TABLE $goods (id INT PRIMARY KEY, seen INT); INSERT INTO $goods VALUES (1, 0), (2, 0)");
      shop.define(
          "{table: $goods, fields: {notes: {many: %s.notes, join: {id: goods}, value: body}}}"
              .formatted(other.name()));
      String expected =
          "SELECT id, JSON_OBJECT('notes', %s) AS doc FROM $goods g"
              .formatted(
                  array(
                      "JSON_QUOTE(n.body)",
                      "n.id",
                      other.name() + ".notes n WHERE n.goods = g.id"));
      shop.assertEquals(expected);
      long written = shop.metric("documents_written_total");

      long published = shop.metric("events_published_total");

      shop.sql("UPDATE $goods SET seen = 1");
      other.execute("UPDATE notes SET seen = 1");
      shop.sync();

      assertThat(shop.metric("changes_dropped_total")).isEqualTo(3);
      assertThat(shop.metric("events_published_total")).isEqualTo(published);
      assertThat(shop.metric("documents_written_total")).isEqualTo(written);

      other.execute(
          "INSERT INTO notes VALUES (2, 1, REPEAT('x', 6000000), 0), (3, 1, REPEAT('y', 6000000), 0), (4, 2, 'b', 0)");
      shop.sync();

      assertThat(shop.deadLetters())
          .singleElement()
          .satisfies(
              letter -> {
                assertThat(letter.path("id").asString()).isEqualTo("1");
                assertThat(letter.path("field").asString()).isEqualTo("notes");
              });
      assertThat(shop.search.sources(shop.index).values())
          .extracting(source -> source.path("notes").toString())
          .containsExactlyInAnyOrder("[\"a\"]", "[\"b\"]");

      other.execute("UPDATE notes SET body = LEFT(body, 3)");

      shop.assertEquals(expected);
      assertThat(shop.deadLetters()).isEmpty();
      shop.assertNoRepair();
    }
  }

  @Test
  void randomDefinitionsFollowRandomTransactions() {
    followRandomTransactions(1, 8);
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(longs = {2, 3, 4, 5, 6, 7, 8, 9})
  void moreRandomDefinitionsFollowMoreTransactions(long seed) {
    followRandomTransactions(seed, 40);
  }

  private void followRandomTransactions(long seed, int rounds) {
    var tables = new RandomTables(shop.expand("$r"), new Random(seed));
    shop.sql(RandomTables.create(tables.prefix()) + "; " + tables.fill());
    var trees = new LinkedHashMap<Scenario, RandomTree>();
    try {
      while (trees.size() < TREES) {
        trees.put(shop.sibling(), new RandomTree(tables));
      }
      trees.forEach((index, tree) -> index.define(tree.yaml()));
      for (int round = 0; round < rounds; round++) {
        for (int i = 0; i <= round % 4; i++) {
          shop.sql(tables.transaction());
        }
        trees.forEach(
            (index, tree) -> {
              Map<String, JsonNode> documents = tree.documents(shop.session());
              if (documents.isEmpty()) {
                index.assertEmpty();
              } else {
                index.assertEquals(documents);
              }
            });
      }
      trees.keySet().forEach(Scenario::assertNoRepair);
    } finally {
      trees.keySet().forEach(Scenario::close);
    }
  }
}
