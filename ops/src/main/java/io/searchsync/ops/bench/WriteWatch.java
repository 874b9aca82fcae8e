package io.searchsync.ops.bench;

import io.searchsync.ops.driver.Daemons;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.process.Await;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Sees from the search server's own statistics when a contender writes, and how much. */
final class WriteWatch implements AutoCloseable {
  private static final Duration BEFORE_WRITES = Duration.ofMillis(50);

  /** Each look takes CPU from the contender. Seeing its last write late counts against it. */
  private static final Duration DURING_WRITES = Duration.ofMillis(200);

  private final SearchClient search;
  private final String path;
  private final long before;
  private final CompletableFuture<Void> polling;
  // Written by the polling thread alone.
  private volatile long writes;
  private volatile double first = Double.NaN;
  private volatile double last = Double.NaN;
  private volatile boolean closed;

  WriteWatch(SearchClient search, String index) {
    this.search = search;
    this.path = "/" + index + "*/_stats/indexing?filter_path=_all.primaries";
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
        if (writes == 0) {
          first = last;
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
