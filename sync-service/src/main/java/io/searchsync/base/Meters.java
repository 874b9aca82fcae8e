package io.searchsync.base;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.springframework.stereotype.Component;

/** The pipeline's metrics, each tagged with its index. */
@Component
public class Meters {
  /** One index's meters, looked up once and then held by the hot paths. */
  public record OfIndex(
      Counter changesSeen,
      Counter changesDropped,
      Counter eventsPublished,
      Counter eventsMerged,
      Counter documentsWritten,
      Counter documentsRefused,
      Counter bulkErrors,
      Timer bulks,
      Timer lag) {}

  private static final Duration[] LAG_BUCKETS =
      IntStream.of(
              5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 300_000,
              1_800_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  /** For work that is left out of the metrics. */
  public static final OfIndex UNCOUNTED = new Meters(new CompositeMeterRegistry()).register("");

  private final MeterRegistry registry;
  private final Map<String, OfIndex> indices = new ConcurrentHashMap<>();

  Meters(MeterRegistry registry) {
    this.registry = registry;
  }

  public OfIndex of(String index) {
    return indices.computeIfAbsent(index, this::register);
  }

  private OfIndex register(String index) {
    return new OfIndex(
        counter(index, "changes.seen", "Row changes read from the binlog for tables of the index"),
        counter(index, "changes.dropped", "Row changes that touched no column of the index"),
        counter(index, "events.published", "Records sent to Kafka"),
        counter(index, "events.merged", "Events that needed no write of their own"),
        counter(index, "documents.written", "Index and delete operations that the cluster took"),
        counter(index, "documents.refused", "Writes that ended as dead letters"),
        counter(index, "bulk.errors", "Bulk requests that had to be repeated in whole or in part"),
        Timer.builder("searchsync.bulk")
            .description("Bulk requests")
            .tag("index", index)
            .register(registry),
        Timer.builder("searchsync.lag")
            .description("From commit in MySQL to write, for the oldest change of each batch")
            .tag("index", index)
            .serviceLevelObjectives(LAG_BUCKETS)
            .register(registry));
  }

  private Counter counter(String index, String name, String description) {
    return Counter.builder("searchsync." + name)
        .description(description)
        .tag("index", index)
        .register(registry);
  }
}
