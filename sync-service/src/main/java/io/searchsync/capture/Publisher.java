package io.searchsync.capture;

import io.searchsync.base.Pause;
import io.searchsync.control.StreamMeters;
import io.searchsync.kafka.LaneProducer;
import io.searchsync.source.Timeline;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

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

  private final Timeline timeline;
  private final StreamMeters meters;
  private final LaneProducer producer;
  private final Checkpoints checkpoints;

  private Checkpoints.Unstored unstored = new Checkpoints.Unstored();
  private long firstTick;
  private long seenTick;

  Publisher(
      Timeline timeline, StreamMeters meters, LaneProducer producer, Checkpoints checkpoints) {
    this.timeline = timeline;
    this.meters = meters;
    this.producer = producer;
    this.checkpoints = checkpoints;
  }

  /** Gives the queue's failure. Its own are thrown. */
  Throwable run(PublishQueue queue) throws InterruptedException {
    firstTick = timeline.stamp();
    long heartbeatAt = System.nanoTime();
    long giveUpAt = heartbeatAt + FIRST_EVENT.toNanos();
    while (true) {
      PublishQueue.Batch batch =
          queue.take(TimeUnit.NANOSECONDS.toMillis(heartbeatAt - System.nanoTime()) + 1);
      Throwable failure = queue.failure();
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
      if ((beat || batch.barrier) && unstored.position != null) {
        checkpoints.begin(unstored, seenTick);
        unstored = new Checkpoints.Unstored();
      }
      if (beat) {
        timeline.tick();
        heartbeatAt = now + HEARTBEAT.toNanos();
      }
    }
  }

  private void publish(PublishQueue.Batch batch) {
    seenTick = Math.max(seenTick, batch.seenTick);
    if (batch.found.size() > 0) {

      long tick = precedesFirstTick(batch) ? firstTick : timeline.stamp();
      batch.found.subjects.forEach(
          (destination, subjects) -> {
            if (!producer.send(destination, subjects, tick, batch.oldestCommitMillis)) {
              unstored.debts.put(
                  destination.generation(),
                  "a join or routing value was too large for a Kafka record");
            }
            meters.of(destination.generation()).eventsPublished().increment(subjects.size());
          });
      producer.flush();
      Pause.millis(REST_MILLIS);
    }
    unstored.debts.putAll(batch.found.debts);
    unstored.fingerprints.putAll(batch.found.fingerprints);

    if (batch.moved) {
      unstored.position = batch.position;
      unstored.behindMillis = Math.max(0, batch.movedMillis - batch.latestCommitMillis);
    }
  }

  /**
   * Whether the batch is part of a backlog that was there when this run began:
   *
   * <ol>
   *   <li>The run makes its first tick, which commits after everything that the binlog holds.
   *   <li>Until that tick comes back in the binlog, every change read was committed before it.
   *   <li>So all of them can bear that one stamp, and a document is written once for the backlog.
   * </ol>
   *
   * <p>The commit time is a second bound, in case ticks are kept out of the binlog.
   */
  private boolean precedesFirstTick(PublishQueue.Batch batch) {
    return seenTick < firstTick
        && batch.oldestCommitMillis <= TimeUnit.MICROSECONDS.toMillis(firstTick);
  }
}
