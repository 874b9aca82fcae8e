package io.searchsync.status;

import static java.util.stream.Collectors.toMap;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.searchsync.base.Chore;
import io.searchsync.base.Meters;
import io.searchsync.control.Indices;
import io.searchsync.control.SearchIndex;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Each index's status as metrics, read when they are scraped. Counting documents is a search, and
 * would otherwise keep an index that nobody searches refreshing every second.
 */
@Component
class StatusGauges implements Chore {
  /** One reading serves all the gauges of a scrape. */
  private static final Duration READING = Duration.ofSeconds(1);

  private final Indices indices;
  private final Meters meters;
  private final LoadingCache<Boolean, Map<String, IndexStatus>> reading;
  private final MultiGauge state;
  private final Map<MultiGauge, Function<IndexStatus, @Nullable Number>> figures =
      new LinkedHashMap<>();

  StatusGauges(Indices indices, Statuses statuses, Meters meters, MeterRegistry registry) {
    this.indices = indices;
    this.meters = meters;
    reading =
        Caffeine.newBuilder()
            .expireAfterWrite(READING)
            .executor(Runnable::run)
            .build(
                unused ->
                    statuses.of(name -> true, Integer.MAX_VALUE).stream()
                        .collect(toMap(IndexStatus::name, status -> status)));
    state = gauge(registry, "index.state", "1 for the state that the index is in");
    figures.put(
        gauge(registry, "index.lag.seconds", "Age of the oldest change that is not written yet"),
        status -> status.lagMillis() / 1000.0);
    figures.put(
        gauge(registry, "index.waiting", "Changes that are not written yet"), IndexStatus::waiting);
    figures.put(
        gauge(registry, "index.documents", "Documents in the serving generation"),
        IndexStatus::documents);
    figures.put(
        gauge(registry, "dead.letters", "Entries in the dead-letter queue"),
        IndexStatus::deadLetters);
    figures.put(
        gauge(registry, "reconcile.owed", "1 while a reconcile is owed"),
        status -> status.owedReconcile() == null ? 0 : 1);
    figures.put(gauge(registry, "jobs.running", "Running jobs"), status -> status.jobs().size());
  }

  private static MultiGauge gauge(MeterRegistry registry, String name, String description) {
    return MultiGauge.builder("searchsync." + name).description(description).register(registry);
  }

  @Override
  public String activity() {
    return "listing the indices' metrics";
  }

  @Override
  public Duration rest() {
    return Duration.ofSeconds(1);
  }

  @Override
  public boolean onEveryInstance() {
    return true;
  }

  @Override
  public void run() {
    List<String> names = indices.all().stream().map(SearchIndex::name).toList();
    names.forEach(meters::of); // Counters show from zero, so that their first rise counts.
    state.register(names.stream().flatMap(this::stateRows).toList());
    figures.forEach(
        (gauge, figure) ->
            gauge.register(names.stream().map(name -> row(name, Tags.empty(), figure)).toList()));
  }

  private Stream<MultiGauge.Row<?>> stateRows(String index) {
    return Stream.of(IndexStatus.State.values())
        .map(
            each ->
                row(
                    index,
                    Tags.of("state", each.name().toLowerCase(Locale.ROOT)),
                    status -> status.state() == each ? 1 : 0));
  }

  private MultiGauge.Row<?> row(
      String index, Tags tags, Function<IndexStatus, @Nullable Number> figure) {
    return MultiGauge.Row.of(
        tags.and("index", index),
        () -> {
          IndexStatus status = reading.get(true).get(index);
          return Objects.requireNonNullElse(
              status == null ? null : figure.apply(status), Double.NaN);
        });
  }
}
