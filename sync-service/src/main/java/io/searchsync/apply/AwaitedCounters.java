package io.searchsync.apply;

import io.searchsync.config.Settings;
import io.searchsync.control.ControlSchema;
import io.searchsync.source.Timeline;
import io.searchsync.base.Chore;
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

  private final ControlSchema control;
  private final Timeline timeline;
  private final boolean alone;
  private final Map<String, Long> ticks = new ConcurrentHashMap<>();

  /** Whether a writer has asked since the last round. An instance with no counters never does. */
  private volatile boolean wanted;

  AwaitedCounters(ControlSchema control, Timeline timeline, Settings settings) {
    this.control = control;
    this.timeline = timeline;
    alone = settings.kafka().embedded();
  }

  /** Hurries every counter that is in Kafka by now. */
  void ask(String index) {
    long tick = timeline.stored();
    if (!alone && tick != ticks.getOrDefault(index, 0L)) {
      control
          .sql("UPDATE search_index SET hurried_tick = ? WHERE name = ?")
          .params(tick, index)
          .update();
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
      control
          .sql("SELECT name, hurried_tick FROM search_index")
          .query(
              row -> {
                ticks.merge(row.getString(1), row.getLong(2), Math::max);
              });
    }
  }
}
