package io.searchsync.ops.bench;

import io.searchsync.ops.driver.Daemons;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.SqlSession;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * Single-row updates at 1,000 a second, of which every twentieth is followed from its commit until
 * a realtime get shows it. Updates never wait for the index, so a stall shows in every sample that
 * it delays.
 */
final class LatencyRun {
  /** Milliseconds, and the updates a second that MySQL really took. */
  record Result(double p50, double p99, double rate) {}

  private record Probe(int cents, double committed) {}

  private static final int PER_SECOND = 1000;
  private static final int PROBE_EVERY = 20;
  private static final Duration POLL = Duration.ofMillis(2);
  // Each probe sets a price that no row has had.
  private static final AtomicInteger CENTS = new AtomicInteger(10_000_000);

  private final SearchClient search;
  private final String index;
  private final Updates updates;
  private final Map<Integer, Probe> pending = new ConcurrentHashMap<>();
  private final Queue<Double> samples = new ConcurrentLinkedQueue<>();
  private final AtomicInteger committed = new AtomicInteger();
  private volatile boolean ended;

  private LatencyRun(SearchClient search, String index, Updates updates) {
    this.search = search;
    this.index = index;
    this.updates = updates;
  }

  /** Measures for as long as the work takes. */
  static Result during(SearchClient search, String index, Updates updates, Runnable work) {
    return new LatencyRun(search, index, updates).measure(work);
  }

  private Result measure(Runnable work) {
    var writing = Daemons.run(() -> updates.inSessions(PER_SECOND, n -> !ended, this::update));
    var watching = Daemons.run(() -> watch(writing));
    double seconds;
    try {
      seconds = Stopwatch.time(work);
    } finally {
      ended = true;
    }
    Await.result(writing);
    Await.result(watching);
    List<Double> sorted = samples.stream().sorted().toList();
    return new Result(
        sorted.get(sorted.size() / 2),
        sorted.get(sorted.size() * 99 / 100),
        committed.get() / seconds);
  }

  private void update(SqlSession sql, int n) {
    // Probes have the even ids to themselves, so that nothing overwrites the price they look for.
    int odd = (updates.pick(1, 0)[0] - 1) | 1;
    int even = Math.max(2, odd - 1);
    if (n % PROBE_EVERY != 0 || pending.containsKey(even)) {
      sql.execute(Updates.statement("price = price + 0.01", odd));
    } else {
      int cents = CENTS.incrementAndGet();
      sql.execute(Updates.statement("price = " + cents + " / 100", even));
      pending.put(even, new Probe(cents, Stopwatch.now()));
    }
    committed.incrementAndGet();
  }

  private void watch(CompletableFuture<Void> writing) {
    while (!writing.isDone() || !pending.isEmpty()) {
      // Less often when many are late, or the polling would add to the delay that it measures.
      Await.pause(POLL.multipliedBy(1 + pending.size() / 5));
      Map<Integer, Probe> asked = Map.copyOf(pending);
      if (!asked.isEmpty()) {
        look(asked);
      }
    }
  }

  private void look(Map<Integer, Probe> asked) {
    String ids =
        asked.keySet().stream()
            .map(String::valueOf)
            .collect(Collectors.joining("\",\"", "{\"ids\":[\"", "\"]}"));
    JsonNode reply = search.post("/" + index + "/_mget", ids);
    double now = Stopwatch.now();
    for (JsonNode document : reply.path("docs")) {
      int id = Integer.parseInt(document.path("_id").asString());
      Probe probe = Objects.requireNonNull(asked.get(id));
      if (Math.round(document.at("/_source/price").asDouble(0) * 100) == probe.cents) {
        samples.add((now - probe.committed) * 1000);
        pending.remove(id);
      } else if (now - probe.committed > Await.PATIENCE.toSeconds()) {
        throw new IllegalStateException("The update of " + id + " never reached " + index);
      }
    }
  }
}
