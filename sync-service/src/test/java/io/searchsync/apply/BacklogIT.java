package io.searchsync.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.scenario.PrivateService;
import io.searchsync.scenario.Scenario;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Many changes to the same documents cost few writes, and none of them is missed. */
@Tag("once")
class BacklogIT {
  private static final int GOODS = 10_000;
  private static final String EXPECTED =
      """
      SELECT id, JSON_OBJECT('price', price, 'brand', (SELECT name FROM $brands WHERE id = g.brand)) AS doc
      FROM $goods g""";

  @AutoClose private final Scenario shop = PrivateService.scenario();

  @BeforeEach
  void load() {
    shop.sql(
        """
        CREATE TABLE $goods (id INT PRIMARY KEY, price INT, brand INT, KEY (brand));
        CREATE TABLE $brands (id INT PRIMARY KEY, name VARCHAR(20));
        INSERT INTO $brands VALUES (0, 'a'), (1, 'b'), (2, 'c'), (3, 'd'), (4, 'e'), (5, 'f'), (6, 'g'), (7, 'h'), (8, 'i'), (9, 'j');
        INSERT INTO $goods SELECT n, 0, IF(n < 3, 2, n % 2) FROM (
          SELECT a.id * 1000 + b.id * 100 + c.id * 10 + d.id AS n FROM $brands a, $brands b, $brands c, $brands d) numbers""");
    shop.define(
        "{table: $goods, fields: {price: , brand: {one: $brands, join: {brand: id}, value: name}}}");
    shop.sync();
  }

  @Test
  void changesDuringTheCatchUpAreNotTakenForPartOfTheBacklog() {
    shop.service.stop();
    for (int i = 0; i < 20; i++) {
      shop.sql("UPDATE $goods SET price = price + 1");
    }
    // Each row changes once more, so that no later change can cover for one that was skipped.
    var started = CompletableFuture.runAsync(shop.service::start);
    int changed = 0;
    for (int afterStart = 0; afterStart < 200 && changed < GOODS; changed++) {
      shop.sql("UPDATE $goods SET price = -1 WHERE id = ?; DO SLEEP(0.01)", changed);
      afterStart += started.isDone() ? 1 : 0;
    }
    started.join();
    shop.assertEquals(EXPECTED);
    assertThat(shop.metric("changes_seen_total")).isGreaterThanOrEqualTo(20L * GOODS + changed);
    assertThat(shop.metric("documents_written_total")).isLessThan(3L * GOODS);
    shop.assertNoRepair();
  }

  @Test
  void largeAndSmallFanOutsOfOneStatementWriteEachDocumentOnce() {
    long before = shop.metric("documents_written_total");
    shop.sql("UPDATE $brands SET name = UPPER(name) WHERE id < 3");
    shop.assertEquals(EXPECTED);
    assertThat(shop.metric("documents_written_total") - before).isEqualTo(GOODS);
    shop.assertNoRepair();
  }
}
