package io.searchsync.apply;

import io.searchsync.base.Chore;
import io.searchsync.config.Settings;
import io.searchsync.control.Indices;
import io.searchsync.source.Timeline;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;

/**
 * For each index, the tick up to which someone waits for its counters, which then need not sit out
 * their delay. Other instances learn it from the control schema.
 */
@Component
class AwaitedCounters implements Chore {
  private static final Duration ROUND = Duration.ofMillis(200);

  private final Indices indices;
  private final Timeline timeline;
  private final boolean alone;
  private final Map<String, Long> ticks = new ConcurrentHashMap<>();

  /** Whether a writer has asked since the last round. An instance with no counters never does. */
  private volatile boolean wanted;

  AwaitedCounters(Timeline timeline, Settings settings, Indices indices) {
    this.indices = indices;
    this.timeline = timeline;
    alone = settings.kafka().embedded();
  }

  /** Ends the delay of every counter that is in Kafka by now. */
  void ask(String index) {
    long tick = timeline.stored();
    if (!alone && tick != ticks.getOrDefault(index, 0L)) {
      indices.setAwaitedTick(index, tick);
    }
    ticks.put(index, tick);
  }

  /** For a writer that holds counters of the index. Never waits for MySQL. */
  long upTo(String index) {
    wanted = true;
    return ticks.getOrDefault(index, 0L);
  }

  @Override
  public String activity() {
    return "looking for awaited counters";
  }

  @Override
  public Duration rest() {
    return ROUND;
  }

  @Override
  public boolean onEveryInstance() {
    return true;
  }

  @Override
  public void run() {
    if (wanted && !alone) {
      wanted = false;
      indices
          .awaitedTicks()
          .forEach(awaited -> ticks.merge(awaited.getKey(), awaited.getValue(), Math::max));
    }
  }
}
