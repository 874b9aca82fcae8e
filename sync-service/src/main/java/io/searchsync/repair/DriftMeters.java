package io.searchsync.repair;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.searchsync.base.Chore;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.Passes;
import io.searchsync.control.SearchIndex;
import io.searchsync.reconciler.Drift;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/**
 * The reconciler's metrics. Counters belong to the instance that ran the pass; gauges read the same
 * on every instance.
 */
@Component
class DriftMeters implements Chore {
  private final MeterRegistry registry;
  private final Indices indices;
  private final Passes passes;
  private final MultiGauge cleanAge;
  private final MultiGauge unrepaired;

  /** By index, for its main generation. */
  private final Map<String, Passes.History> histories = new ConcurrentHashMap<>();

  DriftMeters(MeterRegistry registry, Indices indices, Passes passes) {
    this.registry = registry;
    this.indices = indices;
    this.passes = passes;
    cleanAge =
        MultiGauge.builder("searchsync.reconcile.clean.age")
            .baseUnit("seconds")
            .description("Time since a pass last found no drift")
            .register(registry);
    unrepaired =
        MultiGauge.builder("searchsync.reconcile.unrepaired")
            .description("Documents that the last pass left wrong, known dead letters aside")
            .register(registry);
  }

  @Override
  public String activity() {
    return "measuring drift";
  }

  @Override
  public Duration rest() {
    return Duration.ofSeconds(1);
  }

  @Override
  public boolean onEveryInstance() {
    return true;
  }

  /** What a pass finds in a generation that no search reaches says nothing about the index. */
  void count(Generation generation, List<Drift> drift, long repaired) {
    if (indices
        .find(generation.index())
        .flatMap(SearchIndex::main)
        .filter(main -> main.id() == generation.id())
        .isPresent()) {
      count(generation.index(), drift, repaired);
    }
  }

  private void count(String index, List<Drift> drift, long repaired) {
    for (Drift.Kind kind : Drift.Kind.values()) {
      Counter.builder("searchsync.reconcile.drift")
          .description("Documents that a pass found wrong")
          .tag("index", index)
          .tag("kind", Report.name(kind))
          .register(registry)
          .increment((double) drift.stream().filter(one -> one.kind() == kind).count());
    }
    Counter.builder("searchsync.reconcile.repaired")
        .description("Documents that a pass repaired")
        .tag("index", index)
        .register(registry)
        .increment((double) repaired);
  }

  @Override
  public void run() {
    Map<Long, Passes.History> byGeneration = passes.histories();
    histories.keySet().removeIf(index -> indices.find(index).isEmpty());
    for (SearchIndex index : indices.all()) {
      index
          .main()
          .map(generation -> byGeneration.get(generation.id()))
          .ifPresentOrElse(
              history -> histories.put(index.name(), history),
              () -> histories.remove(index.name()));
      count(index.name(), List.of(), 0); // A counter that first appears at 1 shows no increase.
    }
    publish(
        cleanAge,
        history -> Duration.between(history.cleanAt(), history.now()).toMillis() / 1000.0);
    publish(unrepaired, history -> (double) history.unrepaired());
  }

  private void publish(MultiGauge gauge, Function<Passes.History, Double> value) {
    gauge.register(
        histories.keySet().stream()
            .<MultiGauge.Row<?>>map(
                index ->
                    MultiGauge.Row.of(
                        Tags.of("index", index),
                        () ->
                            Optional.ofNullable(histories.get(index))
                                .map(value)
                                .orElse(Double.NaN)))
            .toList());
  }
}
