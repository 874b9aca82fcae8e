package io.searchsync.job;

import io.searchsync.base.Ticker;
import io.searchsync.control.ReadyTasks;
import io.searchsync.control.Task;
import io.searchsync.control.Tasks;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * Whose turn it is on the tasks lane. Each job, and each generation's changes, get one turn in a
 * round however many tasks they have.
 */
@Component
class TaskClaims {
  /** A task, and its job's rate or 0. */
  record Claim(Task task, int rate) {}

  private record Held(ReadyTasks.Party party, long sinceNanos) {}

  private final ReadyTasks ready;
  private final Tasks tasks;
  private final Ticker ticker;

  /**
   * Guarded by this. A task that names this instance and is not in here is left over from a failure
   * or a crash.
   */
  private final Map<Long, Held> inHand = new HashMap<>();

  private final Turns<ReadyTasks.Party> turns = new Turns<>();

  TaskClaims(ReadyTasks ready, Tasks tasks, Ticker ticker) {
    this.ready = ready;
    this.tasks = tasks;
    this.ticker = ticker;
  }

  /** Takes the oldest task of whoever has waited longest. */
  synchronized Optional<Claim> claim() {
    List<ReadyTasks.Party> parties =
        ready.parties(inHand.keySet()).stream()
            .sorted(turns.order().thenComparing(party -> party.job() != null))
            .toList();
    for (ReadyTasks.Party party : parties) {
      for (long id : ready.of(party, inHand.keySet())) {
        Optional<Task> task = tasks.take(id);
        if (task.isPresent()) {
          inHand.put(id, new Held(party, ticker.nanos()));
          turns.begin(party);
          return Optional.of(new Claim(task.get(), party.rate()));
        }
      }
    }
    return Optional.empty();
  }

  void release(Task task, Duration delay, boolean failed) {
    try {
      tasks.release(task, delay, failed);
    } finally {
      synchronized (this) {
        Held held = Objects.requireNonNull(inHand.remove(task.id()));
        turns.end(held.party(), ticker.since(held.sinceNanos()));
      }
    }
  }
}
