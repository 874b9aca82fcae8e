package io.searchsync.capture;

import io.searchsync.control.CaptureState;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Debts;
import io.searchsync.control.Indices;
import io.searchsync.control.SourceClock;
import io.searchsync.lanes.LaneProducer;
import io.searchsync.runtime.Meters;
import io.searchsync.runtime.Pause;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Publishes what the binlog has shown, and then stores how far that goes. Runs until something
 * fails.
 */
final class Publisher {
  private static final Duration HEARTBEAT = Duration.ofSeconds(1);

  /**
   * Capture's own ticks come back every second, so this long without an event is a dead connection.
   */
  private static final Duration SILENCE = Duration.ofSeconds(12);

  private static final Duration FIRST_EVENT = Duration.ofSeconds(45);

  /**
   * After a batch. Each tick is a commit in MySQL, and ticks that outrun the writers make no change
   * arrive sooner.
   */
  private static final int REST_MILLIS = 4;

  private final ControlSchema control;
  private final SourceClock clock;
  private final CaptureState state;
  private final Debts debts;
  private final Indices indices;
  private final Meters meters;
  private final LaneProducer producer;
  private final long era;

  /** Published, and not stored yet. */
  private final Map<Long, String> unstoredDebts = new HashMap<>();

  private final Map<Long, String> unstoredFingerprints = new HashMap<>();
  private CaptureState.@Nullable Position unstoredPosition;
  private long firstTick;
  private long seenTick;
  private long behindMillis;

  Publisher(
      ControlSchema control,
      SourceClock clock,
      CaptureState state,
      Debts debts,
      Indices indices,
      Meters meters,
      LaneProducer producer,
      long era) {
    this.control = control;
    this.clock = clock;
    this.state = state;
    this.debts = debts;
    this.indices = indices;
    this.meters = meters;
    this.producer = producer;
    this.era = era;
  }

  /** Gives the outbox's failure. Its own are thrown. */
  Throwable run(Outbox outbox, Runnable onStored) throws InterruptedException {
    firstTick = clock.tick();
    long heartbeatAt = System.nanoTime();
    long giveUpAt = heartbeatAt + FIRST_EVENT.toNanos();
    while (true) {
      Outbox.Batch batch =
          outbox.take(TimeUnit.NANOSECONDS.toMillis(heartbeatAt - System.nanoTime()) + 1);
      Throwable failure = outbox.failure();
      if (failure != null) {
        return failure;
      }
      publish(batch);
      long now = System.nanoTime();
      if (batch.moved) {
        giveUpAt = now + SILENCE.toNanos();
      } else if (now - giveUpAt > 0) {
        return new IOException("it has sent nothing, not even searchsync's own ticks");
      }
      boolean beat = now - heartbeatAt >= 0;
      if ((beat || batch.barrier) && store()) {
        onStored.run();
      }
      if (beat) {
        clock.tick();
        heartbeatAt = now + HEARTBEAT.toNanos();
      }
    }
  }

  private void publish(Outbox.Batch batch) {
    seenTick = Math.max(seenTick, batch.seenTick);
    if (batch.findings.size() > 0) {
      boolean backlog = precedesFirstTick(batch);
      // A tick made after the changes were received commits after them.
      long tick = backlog ? firstTick : clock.tick();
      batch.findings.subjects.forEach(
          (destination, subjects) -> {
            if (!producer.send(destination, subjects, tick, !backlog, batch.oldestCommitMillis)) {
              unstoredDebts.put(
                  destination.generation(),
                  "a join or routing value was too large for a Kafka record");
            }
            meters.of(destination.index()).eventsPublished().increment(subjects.size());
          });
      producer.flush();
      Pause.millis(REST_MILLIS);
    }
    unstoredDebts.putAll(batch.findings.debts);
    unstoredFingerprints.putAll(batch.findings.fingerprints);

    if (batch.moved) {
      unstoredPosition = batch.position;
      behindMillis = Math.max(0, batch.movedMillis - batch.latestCommitMillis);
    }
  }

  /**
   * Then that tick holds the changes already. With it as the stamp of the whole backlog, a document
   * is written once however often it comes up. The time is a bound in case ticks are not logged.
   */
  private boolean precedesFirstTick(Outbox.Batch batch) {
    return seenTick < firstTick
        && batch.oldestCommitMillis <= TimeUnit.MICROSECONDS.toMillis(firstTick);
  }

  /**
   * A debt commits together with the position that passes it. A crash before this only repeats
   * events.
   */
  private boolean store() {
    CaptureState.Position position = unstoredPosition;
    if (position == null) {
      return false;
    }
    producer.sync();
    if (unstoredDebts.isEmpty()) {
      state.store(era, position, seenTick, behindMillis);
    } else {
      control.transaction(
          () -> {
            unstoredFingerprints.forEach(indices::tablesChanged);
            unstoredDebts.forEach(debts::owe);
            state.store(era, position, seenTick, behindMillis);
          });
    }
    unstoredDebts.clear();
    unstoredFingerprints.clear();
    unstoredPosition = null;
    return true;
  }
}
