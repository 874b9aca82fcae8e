package io.searchsync.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.scenario.Scenario;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Changes to counters alone wait and merge. {@link KilledIT} has their crash. */
class CountersIT {
  @AutoClose private final Scenario shop = new Scenario();

  @BeforeEach
  void createTables() {
    shop.sql(
        """
        CREATE TABLE $goods (id INT PRIMARY KEY, title TEXT, sales INT, stock INT, seller INT, brand INT, unused INT);
        CREATE TABLE $brands (id INT PRIMARY KEY, fans INT);
        CREATE TABLE $depots (id INT PRIMARY KEY);
        CREATE TABLE $skus (id INT PRIMARY KEY, goods INT, views INT, price INT, depot INT,
          FOREIGN KEY (depot) REFERENCES $depots (id) ON DELETE CASCADE);
        INSERT INTO $depots VALUES (1);
        INSERT INTO $goods VALUES (1, 'a', 0, 1, NULL, 1, 0), (2, 'b', 0, 1, NULL, 2, 0), (3, 'c', 0, 1, NULL, NULL, 0), (4, 'd', 0, 1, NULL, NULL, 0);
        INSERT INTO $brands VALUES (1, 0), (2, 0);
        INSERT INTO $skus VALUES (1, 3, 0, 1, NULL), (2, 3, 0, 2, NULL), (9, 4, 9, 9, 1)""");
  }

  /** The delay outlasts the test, so whatever arrives without `wait` was not delayed. */
  @Test
  void countersWaitAndMergeWhileEverythingElseGoesAhead() {
    shop.define(
        """
        table: $goods
        where: stock > 0
        routing: seller
        counter-delay: 1h
        fields:
          title:
          sales: {counter: true}
          stock: {counter: true}
          seller: {counter: true}
          brand: {counter: true}
          fans: {one: $brands, join: {brand: id}, value: fans, counter: true}
          skus: {many: $skus, join: {id: goods}, order-by: price, fields: [views, price], counter: true}""");
    long loaded = settle();

    for (int i = 0; i < 100; i++) {
      shop.sql(
          """
          UPDATE $goods SET sales = sales + 1 WHERE id = 1; UPDATE $brands SET fans = fans + 1 WHERE id = 2;
          UPDATE $skus SET views = views + 1 WHERE id = 1; UPDATE $goods SET unused = unused + 1 WHERE id = 1""");
    }
    shop.sql("UPDATE $goods SET title = 'urgent' WHERE id = 4");
    shop.awaitValue("4", "/title", "urgent");
    shop.sql("DELETE FROM $depots");
    shop.awaitValue("4", "/skus/0/views", "");

    assertThat(
            List.of(
                shop.value("1", "/sales"),
                shop.value("2", "/fans"),
                shop.value("3", "/skus/0/views")))
        .containsOnly("0");
    shop.sync();
    assertThat(
            List.of(
                shop.value("1", "/sales"),
                shop.value("2", "/fans"),
                shop.value("3", "/skus/0/views")))
        .containsOnly("100");
    assertThat(shop.metric("changes_seen_total"))
        .as("MySQL 9.6 also logs the cascade's row")
        .isBetween(401L, 402L);
    assertThat(shop.metric("changes_dropped_total")).isEqualTo(100);
    assertThat(shop.metric("events_published_total") - shop.metric("events_merged_total"))
        .isBetween(5L, 6L);
    assertThat(shop.metric("documents_written_total") - loaded).isEqualTo(5);

    shop.sql("UPDATE $goods SET stock = 7 WHERE id = 4");
    shop.awaitValue("4", "/stock", "7");
    shop.sql("UPDATE $goods SET brand = 2 WHERE id = 4");
    shop.awaitValue("4", "/fans", "100");
    shop.sql("UPDATE $skus SET price = 0 WHERE id = 2");
    shop.awaitValue("3", "/skus/0/price", "0");
    shop.sql("INSERT INTO $skus VALUES (3, 1, 9, 9, NULL)");
    shop.awaitValue("1", "/skus/0/views", "9");
    shop.sql("UPDATE $goods SET seller = 5 WHERE id = 2");
    shop.awaitValue("2", "/seller", "5");
    shop.sql("UPDATE $goods SET sales = 101 WHERE id = 1; DELETE FROM $goods WHERE id = 1");
    shop.awaitValue("1", "/title", "");
    shop.sync();
    assertThat(shop.search.ids(shop.index)).containsExactly("2", "3", "4");
  }

  @Test
  void counterThatNeverRestsIsWrittenOncePerDelay() {
    shop.define("{table: $goods, counter-delay: 1s, fields: {title: , sales: {counter: true}}}");
    long loaded = settle();
    var shown = new HashSet<String>();
    long started = System.nanoTime();

    shop.service.await(
        "three new values",
        () -> {
          shop.sql("UPDATE $goods SET sales = sales + 1 WHERE id = 1");
          shown.add(shop.value("1", "/sales"));
          return shown.size() > 3;
        });
    shop.awaitValue(
        "1", "/sales", Long.toString(shop.number("SELECT sales FROM $goods WHERE id = 1")));

    long written = shop.metric("documents_written_total") - loaded;
    assertThat(written)
        .isLessThanOrEqualTo(Duration.ofNanos(System.nanoTime() - started).toSeconds());
  }

  /** Gives the writes so far. */
  private long settle() {
    shop.sync();
    return shop.metric("documents_written_total");
  }
}
