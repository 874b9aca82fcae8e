package io.searchsync.capture;

import io.searchsync.base.Pause;
import io.searchsync.control.Position;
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
  private static final Duration BETWEEN_CHECKPOINTS = Duration.ofSeconds(1);

  /** How soon a checkpoint is tried again that had to wait for the one before. */
  private static final long RETRY_MILLIS = 3;

  /**
   * Capture passes one of its own ticks every second, so this long without is a dead connection.
   */
  private static final Duration SILENCE = Duration.ofSeconds(12);

  private static final Duration FIRST_EVENT = Duration.ofSeconds(45);

  /**
   * After a batch. Each stamp is a trip to MySQL, and stamps that outrun the writers make no change
   * arrive sooner.
   */
  private static final int REST_MILLIS = 4;

  private final Timeline timeline;
  private final Timeline.Outset outset;
  private final StreamMeters meters;
  private final LaneProducer producer;
  private final Checkpoints checkpoints;

  private Checkpoints.Unstored unstored = new Checkpoints.Unstored();

  private long seenTick;

  Publisher(
      Timeline timeline,
      Timeline.Outset outset,
      StreamMeters meters,
      LaneProducer producer,
      Checkpoints checkpoints) {
    this.timeline = timeline;
    this.outset = outset;
    this.meters = meters;
    this.producer = producer;
    this.checkpoints = checkpoints;
  }

  /** Gives the queue's failure. Its own are thrown. */
  Throwable run(PublishQueue queue) throws InterruptedException {
    long checkpointAt = System.nanoTime();
    long giveUpAt = checkpointAt + FIRST_EVENT.toNanos();
    boolean due = false;
    while (true) {
      long untilCheckpoint = TimeUnit.NANOSECONDS.toMillis(checkpointAt - System.nanoTime()) + 1;
      PublishQueue.Batch batch = queue.take(due ? RETRY_MILLIS : untilCheckpoint);
      Throwable failure = queue.failure();
      if (failure != null) {
        return failure;
      }
      publish(batch);
      long now = System.nanoTime();
      if (batch.moved) {
        giveUpAt = now + SILENCE.toNanos();
      } else if (now - giveUpAt > 0) {
        return new IOException("it has grown, and sends nothing");
      }
      if (batch.barrier || now - checkpointAt >= 0) {
        due = unstored.position != null;
        checkpointAt = now + BETWEEN_CHECKPOINTS.toNanos();
      }
      if (due && checkpoints.begin(unstored, seenTick)) {
        unstored = new Checkpoints.Unstored();
        due = false;
      }
    }
  }

  private void publish(PublishQueue.Batch batch) {
    seenTick = Math.max(seenTick, batch.seenTick);
    if (batch.found.size() > 0) {

      long tick = precedesFirstTick(batch) ? outset.tick() : timeline.stamp(batch.sent);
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
    unstored.sent = batch.sent;
    unstored.debts.putAll(batch.found.debts);
    unstored.fingerprints.putAll(batch.found.fingerprints);

    if (batch.moved) {
      unstored.position = batch.position;
      unstored.behindMillis = Math.max(0, batch.movedMillis - batch.latestCommitMillis);
    }
  }

  /**
   * Whether the batch was visible before this run's first tick. All such changes bear that one
   * stamp, so that a document is written once for a backlog. Where ticks come back in the binlog,
   * that is whatever comes before the first. The commit time is a second bound there, in case ticks
   * are kept out of it.
   */
  private boolean precedesFirstTick(PublishQueue.Batch batch) {
    Position shown = outset.shown();
    return shown != null
        ? shown.covers(batch.sent)
        : seenTick < outset.tick()
            && batch.oldestCommitMillis <= TimeUnit.MICROSECONDS.toMillis(outset.tick());
  }
}
