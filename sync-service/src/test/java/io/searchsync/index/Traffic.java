package io.searchsync.index;

import io.searchsync.admin.Shop;
import io.searchsync.ops.process.Await;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Constant writes to a shop, and constant searches for the rows that are only ever updated. */
final class Traffic implements AutoCloseable {
  private static final int ROUND = 20;
  private static final Duration REST = Duration.ofMillis(5);

  private final Shop shop;
  private final Set<Long> counts = ConcurrentHashMap.newKeySet();
  private final AtomicInteger writes = new AtomicInteger();
  private final AtomicInteger searches = new AtomicInteger();
  private final List<CompletableFuture<Void>> loops;
  private volatile boolean stopped;

  Traffic(Shop shop, int rows) {
    this.shop = shop;
    String query =
        IntStream.rangeClosed(1, rows)
            .mapToObj(id -> "\"" + id + "\"")
            .collect(
                Collectors.joining(
                    ",", "{\"size\": 0, \"query\": {\"ids\": {\"values\": [", "]}}}"));
    loops = List.of(repeat(() -> write(rows)), repeat(() -> search(query)));
  }

  private synchronized void write(int rows) {
    int n = writes.incrementAndGet();
    shop.scenario.sql(
        "UPDATE $goods SET title = ?, code = ? WHERE id = ?", "title " + n, n, 1 + n * 37 % rows);
    shop.scenario.sql("INSERT INTO $goods VALUES (?, 'passing', '0')", rows + n);
    shop.scenario.sql("DELETE FROM $goods WHERE id = ? AND title = 'passing'", rows + n - ROUND);
  }

  private void search(String query) {
    String path = "/" + shop.index + "/_search?allow_partial_search_results=false";
    counts.add(shop.search.post(path, query).at("/hits/total/value").asLong());
    searches.incrementAndGet();
  }

  private CompletableFuture<Void> repeat(Runnable step) {
    return CompletableFuture.runAsync(
        () -> {
          while (!stopped) {
            step.run();
            Await.pause(REST);
          }
        },
        loop -> new Thread(loop).start());
  }

  /** Lets some more of each happen. */
  void awaitRound() {
    int writesWanted = writes.get() + ROUND;
    int searchesWanted = searches.get() + ROUND;
    Await.until(
        "writes and searches",
        () -> {
          loops.stream().filter(CompletableFuture::isDone).forEach(Await::result);
          return writes.get() >= writesWanted && searches.get() >= searchesWanted;
        });
  }

  synchronized void whileNotWriting(Runnable check) {
    check.run();
  }

  /** Every total that a search has given. */
  Set<Long> counts() {
    return counts;
  }

  /** Fails if any write or search has. */
  @Override
  public void close() {
    stopped = true;
    loops.forEach(Await::result);
  }
}
