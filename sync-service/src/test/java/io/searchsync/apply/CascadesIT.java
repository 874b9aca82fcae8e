package io.searchsync.apply;

import static io.searchsync.scenario.Scenario.array;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.process.Await;
import io.searchsync.scenario.PrivateService;
import io.searchsync.scenario.Scenario;
import java.sql.SQLIntegrityConstraintViolationException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Foreign keys' actions, which no binlog before MySQL 9.6 shows. No definition names the sellers or
 * regions.
 */
class CascadesIT {
  private static final int GOODS = 60;
  private static final String EXPECTED =
      """
      SELECT id, JSON_OBJECT('seller', seller, 'brand', (SELECT name FROM $brands WHERE code = g.brand),
        'skus', %s, 'tags', %s) AS doc FROM $goods g"""
          .formatted(
              array("s.id", "s.id", "$skus s WHERE s.goods = g.id"),
              array("t.id", "t.id", "$links l JOIN $tags t ON t.id = l.tag WHERE l.goods = g.id"));

  @AutoClose private final Scenario shop = PrivateService.scenario();

  @BeforeEach
  void load() {
    shop.sql(
        """
        CREATE TABLE $regions (id INT PRIMARY KEY);
        CREATE TABLE $sellers (id INT PRIMARY KEY, region INT, FOREIGN KEY (region) REFERENCES $regions (id) ON DELETE CASCADE);
        CREATE TABLE $brands (code VARCHAR(9) PRIMARY KEY, name TEXT);
        CREATE TABLE $tags (id INT PRIMARY KEY);
        CREATE TABLE $depots (id INT PRIMARY KEY);
        CREATE TABLE $goods (id INT PRIMARY KEY, seller INT, brand VARCHAR(9),
          FOREIGN KEY (seller) REFERENCES $sellers (id) ON DELETE CASCADE ON UPDATE CASCADE,
          FOREIGN KEY (brand) REFERENCES $brands (code) ON DELETE SET NULL ON UPDATE CASCADE);
        CREATE TABLE $skus (id INT PRIMARY KEY, goods INT, depot INT,
          FOREIGN KEY (goods) REFERENCES $goods (id) ON DELETE CASCADE ON UPDATE CASCADE);
        CREATE TABLE $links (goods INT, tag INT, PRIMARY KEY (goods, tag),
          FOREIGN KEY (goods) REFERENCES $goods (id) ON DELETE CASCADE ON UPDATE CASCADE,
          FOREIGN KEY (tag) REFERENCES $tags (id) ON DELETE CASCADE ON UPDATE CASCADE);
        INSERT INTO $regions VALUES (0), (1);
        INSERT INTO $tags VALUES %s;
        INSERT INTO $depots SELECT id FROM $tags;
        INSERT INTO $sellers SELECT id, id %% 2 FROM $tags;
        INSERT INTO $brands SELECT CONCAT('b', id), id FROM $tags;
        INSERT INTO $goods SELECT id, id DIV 2, CONCAT('B', id %% 20) FROM $tags;
        INSERT INTO $skus SELECT id, id, id %% 10 FROM $tags;
        INSERT INTO $links SELECT id, id %% 30 FROM $tags UNION SELECT id, 30 + id %% 7 FROM $tags"""
            .formatted(
                IntStream.range(0, GOODS)
                    .mapToObj(id -> "(" + id + ")")
                    .collect(Collectors.joining(", "))));
    shop.define(
        """
        table: $goods
        routing: seller
        settings: {number_of_shards: 2}
        fields:
          seller:
          brand: {one: $brands, value: name}
          skus: {many: $skus, value: id}
          tags: {many: $tags, through: {table: $links}, value: id}""");
    shop.assertEquals(EXPECTED);
  }

  @Test
  void routineCascadesRewriteOnlyTheirDocuments() {
    for (String change :
        List.of(
            "DELETE FROM $tags WHERE id = 1",
            "UPDATE $tags SET id = 100 WHERE id = 2",
            "REPLACE INTO $tags VALUES (3)",
            "DELETE FROM $brands WHERE code = 'b4'",
            "UPDATE $brands SET code = 'x', name = 'moved' WHERE code = 'b5'",
            "DELETE FROM $sellers WHERE id = 6",
            "UPDATE $sellers SET id = 100 WHERE id = 7",
            "UPDATE $goods SET id = 100 WHERE id = 8")) {
      long written = shop.metric("documents_written_total");

      shop.sql(change);

      shop.assertEquals(EXPECTED);
      assertThat(shop.metric("documents_written_total") - written).as(change).isBetween(1L, 9L);
    }
    shop.assertNoRepair();
  }

  /** Each cascade meets documents that earlier changes and cascades are still writing. */
  @Test
  void cascadesInQuickSuccessionConverge() {
    var random = new Random(1);
    List<String> changes =
        List.of(
            "UPDATE $tags SET id = %d WHERE id = %d",
            "REPLACE INTO $tags VALUES (%d)",
            "INSERT INTO $links VALUES (%d, %d)",
            "UPDATE $sellers SET id = %d WHERE id = %d",
            "DELETE FROM $sellers WHERE id = %d",
            "INSERT INTO $sellers VALUES (%d, 0)",
            "INSERT INTO $goods VALUES (%d, %d, 'B3')",
            "UPDATE $goods SET seller = %d, brand = 'B%2$d' WHERE id = %2$d",
            "UPDATE $goods SET id = %d WHERE id = %d",
            "UPDATE $brands SET code = 'B%d' WHERE code = 'b%d'",
            "DELETE FROM $brands WHERE code = 'b%d'");

    for (int round = 0; round < 4; round++) {
      for (int i = 0; i < 80; i++) {
        try {
          shop.sql(
              changes
                  .get(random.nextInt(changes.size()))
                  .formatted(random.nextInt(30), random.nextInt(30)));
        } catch (IllegalStateException refused) {
          assertThat(refused).hasCauseInstanceOf(SQLIntegrityConstraintViolationException.class);
        }
        Await.pause(Duration.ofMillis(random.nextInt(10))); // Spreads them over batches.
      }
      shop.assertEquals(EXPECTED);
    }

    shop.assertNoRepair();
  }

  @Test
  void cascadesFromAfarAndFromKeysAddedLaterConverge() {
    for (String change :
        List.of(
            "DELETE FROM $regions WHERE id = 1",
            "ALTER TABLE $skus ADD FOREIGN KEY (depot) REFERENCES $depots (id) ON DELETE CASCADE",
            "DELETE FROM $depots WHERE id = 0",
            // As a dump restores one table.
            "SET foreign_key_checks = 0; DROP TABLE $depots",
            "CREATE TABLE $depots (id INT PRIMARY KEY); INSERT INTO $depots SELECT id FROM $tags",
            "SET foreign_key_checks = 1; DELETE FROM $depots WHERE id = 1")) {
      shop.sql(change);
      shop.assertEqualsAfterRepair(EXPECTED);
    }
  }
}
