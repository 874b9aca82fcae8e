package io.searchsync.capture;

import io.searchsync.base.Threads;
import io.searchsync.control.CaptureState;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Debts;
import io.searchsync.control.Generations;
import io.searchsync.control.Position;
import io.searchsync.kafka.LaneProducer;
import io.searchsync.source.Timeline;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Stores how far capture has come, once Kafka has everything before that. This takes several trips
 * to the disk, so it runs beside the publishing, one at a time. A crash before it only repeats
 * events.
 */
final class Checkpoints implements AutoCloseable {
  /** What is published, and not stored yet. */
  static final class Unstored {
    final Map<Long, String> debts = new HashMap<>();
    final Map<Long, String> fingerprints = new HashMap<>();
    @Nullable Position position;
    Position sent = Position.NOWHERE;
    long behindMillis;
  }

  private final ControlSchema control;
  private final Timeline timeline;
  private final CaptureState state;
  private final Debts debts;
  private final Generations generations;
  private final LaneProducer producer;
  private final long era;
  private final Runnable onStored;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(Threads.named("checkpoint"));
  private Future<?> last = CompletableFuture.completedFuture(null);

  Checkpoints(
      ControlSchema control,
      Timeline timeline,
      CaptureState state,
      Debts debts,
      Generations generations,
      LaneProducer producer,
      long era,
      Runnable onStored) {
    this.control = control;
    this.timeline = timeline;
    this.state = state;
    this.debts = debts;
    this.generations = generations;
    this.producer = producer;
    this.era = era;
    this.onStored = onStored;
  }

  /**
   * False while the one before is under way. Throws its failure: no position may pass what that did
   * not store.
   *
   * @param unstored with a position, and not to be changed once it is taken
   */
  boolean begin(Unstored unstored, long seenTick) throws InterruptedException {
    if (!last.isDone()) {
      return false;
    }
    try {
      last.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(e.getCause());
    }
    last = thread.submit(() -> store(unstored, seenTick));
    return true;
  }

  private void store(Unstored unstored, long seenTick) {
    producer.sync();
    // A pass for a debt, or a load after a restart, must see what the position passes.
    timeline.fence(unstored.sent);
    Runnable position =
        () ->
            state.store(
                era, Objects.requireNonNull(unstored.position), seenTick, unstored.behindMillis);
    if (unstored.debts.isEmpty()) {
      position.run();
    } else {
      // A debt commits together with the position that passes it.
      control.transaction(
          () -> {
            unstored.fingerprints.forEach(generations::tablesChanged);
            unstored.debts.forEach(debts::owe);
            position.run();
          });
    }
    onStored.run();
  }

  /** One that comes later still stores a true position, and at worst makes events repeat. */
  @Override
  public void close() {
    Threads.stop(thread, Duration.ofSeconds(1));
  }
}
