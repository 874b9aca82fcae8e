package io.searchsync.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.scenario.Scenario;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** SQL that names a join. */
class NamedJoinsIT {
  private static final String TABLES =
      """
      CREATE TABLE $goods (id INT PRIMARY KEY, title VARCHAR(20), brand_id INT);
      CREATE TABLE $brands (id INT PRIMARY KEY, name VARCHAR(20), active INT);
      CREATE TABLE $skus (id INT PRIMARY KEY, goods INT, price INT);
      INSERT INTO $goods VALUES (1, 'pot', 1), (2, 'pan', 2);
      INSERT INTO $brands VALUES (1, 'Acme', 1), (2, 'Bolt', 1);
      INSERT INTO $skus VALUES (1, 1, 5), (2, 2, 7)""";
  private static final String LOWEST =
      "lowest: {many: $skus, join: {id: goods}, aggregate: MIN(price)";
  private static final String LOWEST_SQL = "(SELECT MIN(price) FROM $skus WHERE goods = g.id)";

  @AutoClose private final Scenario shop = new Scenario();

  @Test
  void aColumnThatIsAddedLaterTakesNoJoinsName() {
    shop.sql(TABLES);
    String yaml =
        "{table: $goods, fields: {shown: {sql: lowest + 1}, %s, hidden: true}}}".formatted(LOWEST);
    String goods =
        "SELECT id, JSON_OBJECT('shown', %s + 1) AS doc FROM $goods g".formatted(LOWEST_SQL);
    shop.define(yaml);
    shop.sql("ALTER TABLE $goods ADD lowest INT DEFAULT 99; UPDATE $skus SET price = price + 1");
    shop.assertEquals(goods);
    assertThat(shop.apply("?dryRun=true", yaml).path("action").asString()).isEqualTo("none");
    shop.admin().awaitSuccess(shop.admin().reindex(shop.index));
    shop.assertEquals(goods);
  }

  @Test
  void aJoinedRowTakesARoutedDocumentOutAndBringsItBack() {
    shop.sql(TABLES);
    shop.define(
        """
        {table: $goods, routing: title, settings: {number_of_shards: 3}, where: brand.active = 1 AND lowest < 10,
         fields: {title: , brand: {one: $brands, join: {brand_id: id}, value: name, hidden: true}, %s, hidden: true}}}"""
            .formatted(LOWEST));
    String goods =
        "SELECT id, JSON_OBJECT('title', title) AS doc FROM $goods g WHERE %s < 10 AND brand_id IN (SELECT id FROM $brands WHERE active)"
            .formatted(LOWEST_SQL);
    for (String change :
        List.of(
            "UPDATE $brands SET active = 0 WHERE id = 1",
            "UPDATE $brands SET active = 1; UPDATE $skus SET price = 10 WHERE id = 2")) {
      shop.sql(change);
      shop.assertEquals(goods);
    }
    assertThat(shop.admin().get(shop.path("/documents/2")).path("verdict").asString())
        .isEqualTo("filtered-out");
    assertThat(
            shop.admin()
                .awaitSuccess(
                    shop.admin().post(shop.path("/resync"), "{\"where\": \"brand.name = 'Acme'\"}"))
                .at("/result/rewritten")
                .asInt())
        .isEqualTo(1);
  }
}
