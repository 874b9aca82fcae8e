package io.searchsync.status;

import io.searchsync.base.Pause;
import io.searchsync.control.Indices;
import io.searchsync.source.Timeline;
import io.searchsync.write.WriteGate;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Pauses and resumes an index on every instance. */
@Component
public class IndexPause {
  /** Longer than a lease, so that an instance that has died does not use it up. */
  public static final Duration PATIENCE = Duration.ofSeconds(20);

  private static final long POLL_MILLIS = 100;

  private final Indices indices;
  private final Timeline timeline;
  private final Heartbeat heartbeat;
  private final WriteGate gate;

  IndexPause(Indices indices, Timeline timeline, Heartbeat heartbeat, WriteGate gate) {
    this.indices = indices;
    this.timeline = timeline;
    this.heartbeat = heartbeat;
    this.gate = gate;
  }

  /** False if a write is still under way after {@link #PATIENCE}. The index stays paused. */
  public boolean pause(String index) {
    set(index, true);
    long tick = timeline.tick();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (mayBeWritten(index, tick)) {
      if (System.nanoTime() - deadline > 0) {
        return false;
      }
      Pause.millis(POLL_MILLIS);
    }
    return true;
  }

  public void resume(String index) {
    set(index, false);
  }

  private void set(String index, boolean paused) {
    indices.setPaused(indices.refresh().require(index).name(), paused);
  }

  private boolean mayBeWritten(String index, long pausedBefore) {
    heartbeat.refresh();
    return gate.beingWritten().contains(index)
        || heartbeat.others().stream()
            .map(InstanceReport::writing)
            .anyMatch(
                other ->
                    other != null
                        && (other.seenTick() < pausedBefore || other.indices().contains(index)));
  }
}
