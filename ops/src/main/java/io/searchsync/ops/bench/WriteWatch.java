package io.searchsync.ops.bench;

import io.searchsync.ops.driver.Daemons;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.process.Await;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Sees from the search server's own statistics when a contender writes, and how much. */
final class WriteWatch implements AutoCloseable {
  private static final Duration BEFORE_WRITES = Duration.ofMillis(50);

  /** Each look takes CPU from the contender. Seeing its last write late counts against it. */
  private static final Duration DURING_WRITES = Duration.ofMillis(200);

  private final SearchClient search;
  private final String path;
  private final long before;
  private final Supplier<Map<String, Double>> gauges;
  private final CompletableFuture<Void> polling;
  // Written by the polling thread alone.
  private volatile long writes;
  private volatile double first = Double.NaN;
  private volatile double last = Double.NaN;
  private volatile Map<String, Double> atFirst = Map.of();
  private volatile Map<String, Double> atLast = Map.of();
  private volatile boolean closed;

  WriteWatch(SearchClient search, String index) {
    this(search, index, Map::of);
  }

  /**
   * @param gauges read at the first write and at the last
   */
  WriteWatch(SearchClient search, String index, Supplier<Map<String, Double>> gauges) {
    this.search = search;
    this.gauges = gauges;
    this.path =
        "/" + index + "*/_stats/indexing?expand_wildcards=open,hidden&filter_path=_all.primaries";
    this.before = total();
    this.polling = Daemons.run(this::poll);
  }

  long writes() {
    return writes;
  }

  double first() {
    return first;
  }

  double last() {
    return last;
  }

  /** What each gauge gained between the first write and the last. */
  Map<String, Double> growth() {
    var growth = new TreeMap<>(atLast);
    growth.replaceAll((name, value) -> value - atFirst.getOrDefault(name, Double.NaN));
    return growth;
  }

  /** Whether there have been writes, but none for so many seconds. */
  boolean quietFor(double seconds) {
    return Stopwatch.now() - last > seconds;
  }

  /** Takes a last look. */
  @Override
  public void close() {
    closed = true;
    Await.result(polling);
  }

  private void poll() {
    while (!closed) {
      Await.pause(writes == 0 ? BEFORE_WRITES : DURING_WRITES);
      long seen = total() - before;
      if (seen > writes) {
        last = Stopwatch.now();
        atLast = gauges.get();
        if (writes == 0) {
          first = last;
          atFirst = atLast;
        }
        writes = seen;
      }
    }
  }

  private long total() {
    var indexing = search.get(path).at("/_all/primaries/indexing");
    return indexing.path("index_total").asLong(0) + indexing.path("delete_total").asLong(0);
  }
}
