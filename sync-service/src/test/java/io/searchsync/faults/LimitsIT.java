package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.HeldBulk;
import io.searchsync.ops.driver.SearchProxy;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.samples.Numbers;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.SharedServers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** More than fits in a request or the heap. */
@Tag("once")
@Tag("slow")
class LimitsIT {
  @Test
  void aLargeTransactionAndLargeDocumentsGetThroughASmallHeap() {
    try (Database database = SharedServers.mysql().createDatabase();
        var sync = new Installation(database, OwnServers.search())) {
      insertInOneTransaction(sync, 150_000);

      // The server itself answers 413: to these rows together, and to the last one alone.
      database.execute(
          """
          BEGIN;
          UPDATE goods SET title = REPEAT('word ', 40000) WHERE id <= 20;
          UPDATE goods SET title = REPEAT('word ', %d) WHERE id = 21;
          COMMIT"""
              .formatted(OwnServers.LARGEST_REQUEST / 4));
      sync.shop.sync();

      for (int id = 1; id <= 20; id++) {
        assertThat(
                sync.shop
                    .search
                    .document(sync.index, "" + id)
                    .orElseThrow()
                    .path("title")
                    .asString()
                    .length())
            .isEqualTo(200_000);
      }
      assertThat(sync.shop.status().path("deadLetters").asInt()).isEqualTo(1);
      assertThat(sync.shop.admin().get("/api/dead-letters?id=21&index=" + sync.index).toString())
          .contains("request_too_large");
    }
  }

  @Test
  @Tag("long")
  void twoMillionRowsInOneTransaction() {
    try (var mysql = MySqlServer.launch(List.of());
        var sync = new Installation(mysql.createDatabase(), SharedServers.search())) {
      insertInOneTransaction(sync, 2_000_000);
    }
  }

  @Test
  @Tag("long")
  void aBatchThatIsSlowAndGetsOnIsNoStall() {
    try (Database database = SharedServers.mysql().createDatabase();
        var proxy = new SearchProxy(SharedServers.search());
        var sync = new Installation(database, SharedServers.search())) {
      Installation.createGoods(database, 20);
      sync.service.through(proxy).set("searchsync.write.max-bulk-size", "4KB");
      sync.start();
      List<HeldBulk> bulks = Stream.generate(proxy::holdNextBulk).limit(9).toList();
      database.execute("UPDATE goods SET title = REPEAT('word ', 600)");
      for (HeldBulk bulk : bulks) {
        bulk.awaitArrival();
        Await.pause(Duration.ofSeconds(4));
        assertThat(sync.shop.status().path("state").asString()).isEqualTo("live");
        bulk.release();
      }
      sync.assertRecovers();
    }
  }

  private static void insertInOneTransaction(Installation sync, int rows) {
    Installation.createGoods(sync.database, 1);
    sync.service.jvm("-Xmx256m", "-XX:+ExitOnOutOfMemoryError");
    sync.start();

    sync.database.execute(
        "INSERT INTO goods SELECT n + 1, CONCAT('item ', n + 1), (n + 1) % 1000 FROM "
            + Numbers.table(rows));
    sync.shop.admin().sync(sync.index, Await.PATIENCE.multipliedBy(5));

    // Too many to hold in the test's own heap, so each is judged by the rule that made its row.
    var right = new AtomicLong();
    sync.shop.search.forEachDocument(
        sync.index,
        (id, source) -> {
          if (source.path("title").asString().equals("item " + id)
              && source.path("price").asInt() == Integer.parseInt(id) % 1000) {
            right.incrementAndGet();
          }
        });
    assertThat(right).hasValue(sync.database.number("SELECT COUNT(*) FROM goods WHERE id > 1"));
    assertThat(right).hasValue(rows);
    assertThat(sync.passes()).isEmpty();
  }
}
