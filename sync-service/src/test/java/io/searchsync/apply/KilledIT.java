package io.searchsync.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.HeldBulk;
import io.searchsync.ops.driver.Reply;
import io.searchsync.ops.driver.SearchProxy;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.scenario.Scenario;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** SIGKILL while a load, live changes, a fan-out and counters are under way. */
@Tag("once")
class KilledIT {
  private static final int GOODS = 50_000;
  private static final String EXPECTED =
      """
      SELECT id, JSON_OBJECT('title', title, 'sales', sales, 'brand', (SELECT name FROM $brands WHERE id = g.brand)) AS doc
      FROM $goods g WHERE title <> 'hidden'""";

  private final Database database = SharedServers.mysql().createDatabase();
  private final SearchProxy proxy = new SearchProxy(SharedServers.search());
  private final Service service = new Service(database, SharedServers.search()).through(proxy);
  private final Scenario shop = new Scenario(database, service, SharedServers.search());
  private final Random random = new Random(1);

  @AfterEach
  void close() {
    shop.close();
    service.close();
    proxy.close();
    database.close();
  }

  /** One story, since each start and each load of this size costs seconds. */
  @Test
  void nothingIsLostWhereverItIsKilled() {
    shop.sql(
        """
        CREATE TABLE $goods (id INT PRIMARY KEY, title VARCHAR(30), brand INT, sales INT DEFAULT 0, KEY (brand));
        CREATE TABLE $brands (id INT PRIMARY KEY, name TEXT);
        CREATE TABLE $digits (d INT);
        INSERT INTO $brands VALUES (1, 'large'), (2, 'small');
        INSERT INTO $digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
        INSERT INTO $goods (id, title, brand) SELECT n, CONCAT('item ', n, '.'), 1 FROM (
          SELECT a.d * 10000 + b.d * 1000 + c.d * 100 + d.d * 10 + e.d AS n
          FROM $digits a, $digits b, $digits c, $digits d, $digits e) numbers WHERE n < %d;
        INSERT INTO $goods (id, title, brand) VALUES (-1, 'apart', 2), (-2, 'counted', NULL)"""
            .formatted(GOODS));
    shop.defineInFile(
        """
        table: $goods
        where: title <> 'hidden'
        counter-delay: 1h
        fields: {title: , sales: {counter: true}, brand: {one: $brands, join: {brand: id}, value: name}}""");

    killDuringTheLoad();
    killDuringLiveChanges();
    killDuringAFanOutWithCountersWaiting();

    shop.assertNoRepair();
  }

  private void killDuringTheLoad() {
    HeldBulk page = proxy.holdNextBulk(body -> body.contains("item 25001."));
    service.start();
    page.awaitArrival();
    changeAtRandom();

    killAndChangeAndStart();
    page.release();

    changeAtRandom();
    shop.assertEquals(EXPECTED);
  }

  private void killDuringLiveChanges() {
    changeAtRandom();
    HeldBulk change = proxy.holdNextBulk(body -> body.contains("never arrives"));
    shop.sql("UPDATE $goods SET title = 'never arrives' WHERE id = 1");
    change.awaitArrival();
    changeAtRandom();

    killAndChangeAndStart();

    shop.assertEquals(EXPECTED);
    change.release();
  }

  private void killDuringAFanOutWithCountersWaiting() {
    HeldBulk page = proxy.holdNextBulk(body -> body.contains("item 30001."));
    shop.sql("UPDATE $brands SET name = CONCAT(name, 'r')");
    page.awaitArrival();
    shop.sql("UPDATE $goods SET title = 'not held up' WHERE id = 49999");

    shop.awaitValue("49999", "/title", "not held up");
    shop.awaitValue("-1", "/brand", "smallr");
    assertThat(shop.value("1", "/brand")).isEqualTo("larger");
    assertThat(shop.value("49001", "/brand")).isEqualTo("large");
    Reply waited = shop.admin().call("POST", shop.path("/wait?timeout=1s"), null);
    assertThat(waited.status()).isEqualTo(504);

    long published = shop.metric("events_published_total");
    shop.sql("UPDATE $goods SET sales = 7 WHERE id = -2");
    service.await("the counter's event", () -> shop.metric("events_published_total") > published);
    service.kill();
    service.start();

    shop.assertEquals(EXPECTED);
    assertThat(shop.metric("documents_written_total"))
        .as("resumed, not begun again")
        .isLessThan(GOODS - 20_000);
  }

  private void killAndChangeAndStart() {
    service.kill();
    changeAtRandom();
    service.start();
  }

  /** Only even ids, and few enough of them that changes meet. */
  private void changeAtRandom() {
    for (int i = 0; i < 200; i++) {
      String format =
          switch (random.nextInt(6)) {
            case 0 -> "INSERT IGNORE INTO $goods (id, title, brand) VALUES (%d, 'new %d', 1)";
            case 1 -> "DELETE FROM $goods WHERE id = %d";
            case 2 -> "UPDATE IGNORE $goods SET id = %d WHERE id = %d";
            case 3 -> "UPDATE $goods SET title = 'hidden' WHERE id = %d";
            case 4 -> "UPDATE $goods SET sales = sales + 1 WHERE id = %d";
            default -> "UPDATE $goods SET title = 'changed %d' WHERE id = %d";
          };
      shop.sql(format.formatted(200 * random.nextInt(300), 200 * random.nextInt(300)));
    }
  }
}
