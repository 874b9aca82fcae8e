package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.SearchProxy;
import io.searchsync.ops.driver.TcpProxy;
import io.searchsync.ops.process.Loopback;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.MySqlServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Random writes under random faults, with no scheduled pass to hide a lost change. Two
 * installations follow the same tables. The one with the embedded broker is killed in the first
 * half of the run, and the one on an external broker never, so both heaps have a history.
 */
class SoakIT {
  /** A wrong document must be caught before later writes or a reindex happen to mend it. */
  private static final int FAULTS_BETWEEN_COMPARISONS = 12;

  /** So that a short run on a slow machine is still a test. */
  private static final int FEWEST_FAULTS = 5;

  private final Duration length =
      Duration.ofSeconds(
          Math.round(60 * Double.parseDouble(System.getProperty("soak.minutes", "0.5"))));
  private final long seed = Long.getLong("soak.seed", 1);

  @Test
  void everyDocumentEndsRightAndTheHeapStaysFlat() {
    try (var mysql = MySqlServer.launch(List.of());
        Database database = mysql.createDatabase();
        // Closes before the database is dropped: a silenced connection holds its locks for 90 s.
        var toMysql = new TcpProxy(mysql.port());
        var search = new SearchProxy(OwnServers.search());
        var toSearch = new TcpProxy(search.port());
        var embedded = new Installation(database, OwnServers.search());
        var external = new Installation(database, OwnServers.search()).on(OwnServers.kafka())) {
      database.execute("GRANT ALL ON second.* TO " + database.user());
      external.service.set("searchsync.mysql.control-schema", "second");
      for (Installation sync : List.of(embedded, external)) {
        sync.define(SoakShop.DEFINITION, SoakShop.EXPECTED)
            .service
            .through(toMysql)
            .set("searchsync.elasticsearch.url", "http://" + Loopback.HOST + ":" + toSearch.port())
            .set("searchsync.reindex.keep-previous", "1m")
            .set("searchsync.reindex.drop-delay", "1m");
      }
      var shop = new SoakShop(database, seed);

      var stage = new SoakFaults.Stage(embedded, external, toMysql, toSearch, search);
      soak(shop, new SoakFaults(stage, ~seed, length.toMinutes() < 2), List.of(embedded, external));
    }
  }

  private void soak(SoakShop shop, SoakFaults faults, List<Installation> both) {
    List<HeapWatch> heaps = both.stream().map(HeapWatch::new).toList();
    Together.run(both.get(0)::start, both.get(1)::start);
    heaps.forEach(heap -> heap.sample(Duration.ZERO));
    Instant began = Instant.now();
    Supplier<Duration> elapsed = () -> Duration.between(began, Instant.now());
    long transactions = 0;
    int comparisons = 0;
    try {
      BooleanSupplier more =
          () -> elapsed.get().compareTo(length) < 0 || total(faults) < FEWEST_FAULTS;
      while (more.getAsBoolean()) {
        shop.startWriting();
        for (int i = 0; i < FAULTS_BETWEEN_COMPARISONS && more.getAsBoolean(); i++) {
          faults.next(elapsed.get().compareTo(length.dividedBy(2)) < 0);
        }
        transactions = shop.stopWriting();
        both.forEach(Installation::reconnect);
        both.forEach(Installation::assertRecovers); // Fails with the wrong documents.
        comparisons++;
        heaps.forEach(heap -> heap.sample(elapsed.get()));
      }
    } finally {
      System.out.printf(
          "soak: seed %d, %d s, %d transactions%n",
          seed, elapsed.get().toSeconds(), shop.stopWriting());
      System.out.printf("soak: %d faults: %s%n", total(faults), faults.counts());
      System.out.printf(
          "soak: live heap, embedded broker: %s%nsoak: live heap, external broker: %s%n",
          heaps.get(0), heaps.get(1));
    }
    System.out.printf(
        "soak: 0 wrong documents in %d comparisons of every document%n", comparisons * both.size());
    both.forEach(SoakIT::printPasses);

    assertThat(transactions).isPositive();
    heaps.forEach(HeapWatch::assertFlat);
    if (length.toMinutes() >= 30) {
      assertThat(total(faults)).isGreaterThan(100);
    }
  }

  private static int total(SoakFaults faults) {
    return faults.counts().values().stream().mapToInt(count -> count).sum();
  }

  private static void printPasses(Installation sync) {
    List<String> causes = sync.passes();
    System.out.printf(
        "soak: %s had %d reconcile passes, which repaired %d documents: %s%n",
        sync.index,
        causes.size(),
        sync.jobs("reconcile").stream()
            .mapToLong(job -> job.at("/result/repaired").asLong(0))
            .sum(),
        causes.stream()
            .collect(
                Collectors.groupingBy(cause -> cause.split(":", 2)[0], Collectors.counting())));
  }
}
