package io.searchsync.apply;

import io.searchsync.base.Failures;
import io.searchsync.base.Holdups;
import io.searchsync.base.Threads;
import io.searchsync.base.Ticker;
import io.searchsync.config.Settings;
import io.searchsync.config.WriteSettings;
import io.searchsync.control.Generation;
import io.searchsync.control.GenerationGone;
import io.searchsync.control.Indices;
import io.searchsync.control.SearchIndex;
import io.searchsync.control.StreamMeters;
import io.searchsync.kafka.Destination;
import io.searchsync.kafka.Event;
import io.searchsync.kafka.EventSink;
import io.searchsync.kafka.Lane;
import io.searchsync.kafka.PartitionProgress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * Drains the lanes' queues on a shared pool. A failing queue backs off without holding a thread.
 */
@Component
public class LaneWriters implements EventSink {
  /** Events held in memory, over all queues. */
  private static final int EVENTS_HELD = 200_000;

  private static final Duration STUCK = Duration.ofSeconds(20);

  private final Indices indices;
  private final Ticker ticker;
  private final EventHandler handler;
  private final Skipping skipping;
  private final Holdups holdups;
  private final StreamMeters meters;
  private final int inFlight;

  private final ExecutorService pool;
  private final Map<Destination, LaneQueue> queues = new ConcurrentHashMap<>();
  private final AwaitedCounters awaitedCounters;

  LaneWriters(
      Indices indices,
      EventHandler handler,
      Skipping skipping,
      Holdups holdups,
      StreamMeters meters,
      AwaitedCounters awaitedCounters,
      Settings settings,
      Ticker ticker) {
    this.ticker = ticker;
    this.indices = indices;
    this.handler = handler;
    this.skipping = skipping;
    this.holdups = holdups;
    this.meters = meters;
    this.awaitedCounters = awaitedCounters;
    inFlight = settings.write().inFlight();
    pool = Executors.newFixedThreadPool(4 * inFlight, Threads.named("lane-writer"));
  }

  @Override
  public void accept(
      Destination destination, List<Event> events, PartitionProgress.Delivery delivery) {
    int merged =
        queues
            .computeIfAbsent(destination, key -> new LaneQueue(key, ticker))
            .add(events, delivery);
    if (merged > 0) {
      meters.of(destination.generation()).eventsMerged().increment(merged);
    }
  }

  @Override
  public List<Destination> dispatch() {
    var full = new ArrayList<Destination>();
    queues
        .values()
        .removeIf(
            queue -> queue.idle() && indices.generation(queue.destination.generation()).isEmpty());

    for (LaneQueue queue : queues.values()) {
      boolean isFull = queue.size() >= capacity(queue.destination);
      startWriters(queue, isFull);
      if (isFull) {
        full.add(queue.destination);
      }
    }
    return full;
  }

  /**
   * Counters need room to merge, and a generation that is not serving needs it so as not to hold up
   * the topic. Other changes only have to keep the writers busy, and cost the collector less in
   * Kafka.
   */
  private int capacity(Destination destination) {
    int share = Math.max(WriteSettings.MOST_DOCUMENTS, EVENTS_HELD / Math.max(2, queues.size()));
    return destination.lane() == Lane.COUNTERS || mainBeside(destination).isPresent()
        ? share
        : Math.min(share, inFlight * WriteSettings.MOST_DOCUMENTS);
  }

  /** The main generation of the destination's index, if that is another one. */
  private Optional<Generation> mainBeside(Destination destination) {
    return indices
        .find(destination.index())
        .flatMap(SearchIndex::main)
        .filter(main -> main.id() != destination.generation());
  }

  /** The age of each generation's oldest unwritten change. */
  public Map<Long, Long> lagMillis() {
    var lags = new HashMap<Long, Long>();
    long now = System.currentTimeMillis();
    queues.forEach(
        (destination, queue) ->
            queue
                .oldestCommitMillis()
                .ifPresent(
                    oldest ->
                        lags.merge(
                            destination.generation(), Math.max(0, now - oldest), Math::max)));
    return lags;
  }

  /** Batches that neither fail nor get further. */
  public List<Holdups.Holdup> stuck() {
    return queues.values().stream()
        .filter(queue -> queue.longestStandstill().compareTo(STUCK) > 0 && !paused(queue))
        .map(
            queue ->
                new Holdups.Holdup(
                    queue.destination.generation(),
                    activity(queue),
                    "Writer: a batch has waited %d s for MySQL or Elasticsearch"
                        .formatted(queue.longestStandstill().toSeconds()),
                    Holdups.Rank.WORK))
        .toList();
  }

  private boolean paused(LaneQueue queue) {
    return indices.find(queue.destination.index()).map(SearchIndex::paused).orElse(false);
  }

  private void startWriters(LaneQueue queue, boolean now) {
    if (paused(queue) || pool.isShutdown()) {
      return;
    }
    Duration delay =
        queue.destination.lane() == Lane.CHANGES || now ? Duration.ZERO : counterDelay(queue);
    while (queue.admitWriter(delay, inFlight)) {
      pool.execute(() -> writeBatch(queue));
    }
  }

  /**
   * Counters hold back offsets that all generations share, so none waits longer than the main one.
   */
  private Duration counterDelay(LaneQueue queue) {
    Destination destination = queue.destination;
    if (queue.delayedTick().stream()
        .anyMatch(tick -> tick <= awaitedCounters.upTo(destination.index()))) {
      return Duration.ZERO;
    }
    return Stream.concat(
            indices.generation(destination.generation()).stream(), mainBeside(destination).stream())
        .map(
            generation ->
                generation.current() ? generation.definition().counterDelay() : Duration.ZERO)
        .min(Comparator.naturalOrder())
        .orElse(Duration.ofSeconds(1));
  }

  private void writeBatch(LaneQueue queue) {
    LaneQueue.Batch batch = queue.take(WriteSettings.MOST_DOCUMENTS);
    long generation = queue.destination.generation();
    boolean settled = false;
    try {
      write(queue.destination, batch);
      settled = true;
      holdups.clear(generation, activity(queue));
    } catch (RuntimeException e) {
      holdups.report(generation, activity(queue), e);
    } finally {
      queue.leave(batch, settled);
    }
    startWriters(queue, false);
  }

  private void write(Destination destination, LaneQueue.Batch batch) {
    if (batch.entries.isEmpty()) {
      return;
    }
    try {
      handler.handle(destination, batch);
      long lag = System.currentTimeMillis() - batch.committedMillis();
      if (destination.lane() == Lane.CHANGES) {
        meters.of(destination.generation()).lag().record(Math.max(0, lag), TimeUnit.MILLISECONDS);
      }
    } catch (GenerationGone e) {
      // Nothing is owed to a retired generation.
    } catch (RuntimeException e) {
      if (e instanceof Failures.Postponed
          || mainBeside(destination)
              .filter(
                  main -> skipping.skip(destination.generation(), batch, e, main, failing(main)))
              .isEmpty()) {
        throw e;
      }
    }
  }

  private boolean failing(Generation generation) {
    return queues.values().stream()
        .anyMatch(queue -> queue.destination.generation() == generation.id() && queue.failing());
  }

  private static String activity(LaneQueue queue) {
    return "writing " + queue.destination.lane().name().toLowerCase(Locale.ROOT);
  }

  /** Lets the batches in flight finish, for a while. The rest is read from Kafka again. */
  public void stop() {
    Threads.stop(pool, Duration.ofSeconds(3));
  }
}
