package io.searchsync.status;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.searchsync.runtime.Chore;
import io.searchsync.runtime.Meters;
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

/** Each index's status as metrics. */
@Component
class StatusGauges implements Chore {
  private final Statuses statuses;
  private final Meters meters;
  private final MultiGauge state;
  private final Map<MultiGauge, Function<IndexStatus, @Nullable Number>> figures =
      new LinkedHashMap<>();

  StatusGauges(Statuses statuses, Meters meters, MeterRegistry registry) {
    this.statuses = statuses;
    this.meters = meters;
    state = gauge(registry, "index.state", "1 for the state that the index is in");
    figures.put(
        gauge(registry, "index.lag.seconds", "Age of the oldest change that is not written yet"),
        status -> status.lagMillis() / 1000.0);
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
    return "measuring indices";
  }

  @Override
  public Duration rest() {
    return Duration.ofSeconds(5);
  }

  @Override
  public boolean onEveryInstance() {
    return true;
  }

  @Override
  public void run() {
    List<IndexStatus> all = statuses.of(name -> true, Integer.MAX_VALUE);
    all.forEach(
        status ->
            meters.of(status.name())); // Counters show from zero, so that their first rise counts.
    state.register(
        all.stream()
            .flatMap(
                status ->
                    Stream.of(IndexStatus.State.values())
                        .map(
                            each ->
                                MultiGauge.Row.of(
                                    Tags.of(
                                        "index",
                                        status.name(),
                                        "state",
                                        each.name().toLowerCase(Locale.ROOT)),
                                    each == status.state() ? 1 : 0)))
            .toList(),
        true);
    figures.forEach(
        (gauge, figure) ->
            gauge.register(
                all.stream()
                    .map(
                        status ->
                            MultiGauge.Row.of(
                                Tags.of("index", status.name()),
                                Objects.requireNonNullElse(figure.apply(status), Double.NaN)))
                    .toList(),
                true));
  }
}
