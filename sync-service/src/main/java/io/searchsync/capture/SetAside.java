package io.searchsync.capture;

import io.searchsync.base.Failures;
import io.searchsync.base.Holdups;
import io.searchsync.base.Pause;
import io.searchsync.base.Threads;
import io.searchsync.kafka.LaneTopics;
import io.searchsync.source.TableLocked;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Generations that capture cannot take up for now, because a table is locked or a topic refused. It
 * goes on for the others, and these owe whatever passes meanwhile. Belongs to the binlog's thread.
 */
final class SetAside {
  private static final long BETWEEN_TRIES_MILLIS = 500;
  static final String ACTIVITY = "following the binlog";

  /**
   * @param gone the outcome of the latest try. That runs on a thread of its own, since it can take
   *     a second
   */
  private record Obstacle(String reason, Runnable attempt, CompletableFuture<Boolean> gone) {}

  private final Map<Long, Obstacle> obstacles = new HashMap<>();
  private final Holdups holdups;

  SetAside(Holdups holdups) {
    this.holdups = holdups;
  }

  /** What is in the way of an attempt, if it is of the kind that only one index has. */
  static Optional<String> obstacleTo(Runnable attempt) {
    try {
      attempt.run();
      return Optional.empty();
    } catch (TableLocked | LaneTopics.Refused e) {
      return Optional.of(Failures.describe(e));
    }
  }

  /**
   * @param attempt fails for as long as the obstacle lasts, and may run on any thread
   */
  void add(long generation, String reason, Runnable attempt) {
    CompletableFuture<Boolean> gone =
        CompletableFuture.supplyAsync(
                () -> {
                  Pause.millis(BETWEEN_TRIES_MILLIS);
                  return obstacleTo(attempt).isEmpty();
                },
                task -> Threads.named("capture-retry").newThread(task).start())
            .exceptionally(forCaptureToJudge -> true);
    obstacles.put(generation, new Obstacle(reason, attempt, gone));
    holdups.report(new Holdups.Holdup(generation, ACTIVITY, reason, Holdups.Rank.WORK));
  }

  boolean holds(long generation) {
    return obstacles.containsKey(generation);
  }

  void retainAll(Set<Long> current) {
    Set.copyOf(obstacles.keySet()).stream()
        .filter(id -> !current.contains(id))
        .forEach(this::remove);
  }

  private void remove(long generation) {
    obstacles.remove(generation);
    holdups.clear(generation, ACTIVITY);
  }

  /** Lets go of those whose obstacle is gone, and says if there were any. */
  boolean release() {
    boolean any = false;
    for (var entry : Map.copyOf(obstacles).entrySet()) {
      Obstacle obstacle = entry.getValue();
      if (!obstacle.gone().isDone()) {
        continue;
      }
      if (obstacle.gone().join()) {
        remove(entry.getKey());
        any = true;
      } else {
        add(entry.getKey(), obstacle.reason(), obstacle.attempt());
      }
    }
    return any;
  }

  /** For every transaction, so that no wait finds the debt paid while changes are being missed. */
  void owe(Unpublished found) {
    obstacles.forEach(
        (generation, obstacle) ->
            found.debts.put(
                generation, "capture could not follow it for a while. " + obstacle.reason()));
  }
}
