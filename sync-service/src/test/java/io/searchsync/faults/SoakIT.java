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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Random writes under random faults, with no scheduled pass to hide a lost change. Two
 * installations follow the same tables. The one with the embedded broker is killed in the first
 * half of the run, and the one on an external broker never, so both heaps have a history.
 */
@Tag("once")
@Tag("state-on-source")
@Tag("slow")
class SoakIT {
  /** A wrong document must be caught before later writes or a reindex happen to mend it. */
  private static final int FAULTS_BETWEEN_COMPARISONS = 12;

  /** So that a short run on a slow machine is still a test. */
  private static final int FEWEST_FAULTS = 5;

  static final Duration LENGTH =
      Duration.ofSeconds(
          Math.round(60 * Double.parseDouble(System.getProperty("soak.minutes", "0.5"))));
  static final long SEED = Long.getLong("soak.seed", 1);
  private int comparisons;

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
      external.withControlSchema("second");
      for (Installation sync : List.of(embedded, external)) {
        sync.shop.allowRepairs(); // SoakRepairs judges them.
        sync.define(SoakShop.DEFINITION, SoakShop.EXPECTED)
            .service
            .through(toMysql)
            .set("searchsync.elasticsearch.url", "http://" + Loopback.HOST + ":" + toSearch.port())
            .set("searchsync.reconcile.settle-time", "3s")
            .set("searchsync.reindex.keep-previous", "1m")
            .set("searchsync.reindex.drop-delay", "1m");
      }
      soak(
          new SoakShop(database, SEED),
          new SoakFaults.Stage(embedded, external, toMysql, toSearch, search));
    }
  }

  private void soak(SoakShop shop, SoakFaults.Stage stage) {
    List<Installation> both = List.of(stage.embedded(), stage.external());
    List<HeapWatch> heaps = both.stream().map(HeapWatch::new).toList();
    List<SoakRepairs> repairs = both.stream().map(SoakRepairs::new).toList();
    boolean brief = LENGTH.toMinutes() < 2;
    var tally = new SoakTally();
    var faults = new SoakFaults(stage, ~SEED, brief, tally);
    var restores = new SoakRestores(stage, shop, tally);
    Together.run(both.get(0)::start, both.get(1)::start);
    heaps.forEach(heap -> heap.sample(Duration.ZERO));
    Instant began = Instant.now();
    Supplier<Duration> elapsed = () -> Duration.between(began, Instant.now());
    BooleanSupplier more =
        () -> elapsed.get().compareTo(LENGTH) < 0 || tally.total() < FEWEST_FAULTS;
    BooleanSupplier mayKill = () -> elapsed.get().compareTo(LENGTH.dividedBy(2)) < 0;
    try {
      while (more.getAsBoolean()) {
        shop.startWriting();
        for (int i = 0; i < FAULTS_BETWEEN_COMPARISONS && more.getAsBoolean(); i++) {
          faults.next(mayKill.getAsBoolean());
        }
        assertThat(shop.stopWriting()).isPositive();
        compare(both, repairs, false);
        if (!brief) {
          // Alone between two comparisons, so that its repair can hide no other fault's loss.
          restores.next(mayKill.getAsBoolean());
          compare(both, repairs, true);
        }
        heaps.forEach(heap -> heap.sample(elapsed.get()));
      }
      // A process that was killed in the last round has only one sample so far.
      shop.writeFor(Duration.ofSeconds(2));
      compare(both, repairs, false);
      heaps.forEach(heap -> heap.sample(elapsed.get()));
    } finally {
      System.out.printf(
          "soak: seed %d, %d s, %d transactions, %s%n",
          SEED, elapsed.get().toSeconds(), shop.stopWriting(), tally);
      for (int i = 0; i < both.size(); i++) {
        System.out.printf(
            "soak: %s broker: %s%nsoak: its live heap: %s%n",
            i == 0 ? "embedded" : "external", repairs.get(i), heaps.get(i));
      }
    }
    System.out.printf("soak: 0 wrong documents in %d comparisons of every document%n", comparisons);

    heaps.forEach(HeapWatch::assertFlat);
    if (LENGTH.toMinutes() >= 30) {
      assertThat(tally.total()).isGreaterThan(100);
    }
  }

  private void compare(List<Installation> both, List<SoakRepairs> repairs, boolean repairOwed) {
    both.forEach(Installation::reconnect);
    both.forEach(Installation::assertRecovers); // Fails with the wrong documents.
    repairs.forEach(each -> each.judge(repairOwed));
    comparisons += both.size();
  }
}
