package io.searchsync.job;

import io.searchsync.control.Tasks;
import io.searchsync.control.Task;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Instances;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Whose turn it is on the tasks lane. Each job, and each generation's changes, get one turn in a
 * round however many tasks they have.
 */
@Component
class TaskClaims {
  /** A task, and its job's rate or 0. */
  record Claim(Task task, int rate) {}

  /**
   * @param job null for the work that changes caused
   */
  private record Party(long generation, @Nullable Long job, int rate) {}

  private record Held(Party party, long sinceNanos) {}

  private static final String UNOWNED =
      "(t.owner IS NULL OR t.owner = :self OR t.owner NOT IN (" + Instances.ALIVE + "))";

  private static final String READY =
      """
      FROM task t
        LEFT JOIN job j ON j.id = t.job
        LEFT JOIN generation g ON g.id = t.generation
        LEFT JOIN search_index i ON i.name = g.index_name
        LEFT JOIN task earlier ON earlier.id = t.follows
      WHERE t.not_before <= UTC_TIMESTAMP(3) AND IFNULL(j.next_at <= UTC_TIMESTAMP(3), TRUE)
        AND NOT IFNULL(i.paused, FALSE) AND NOT IFNULL(j.cancelling, FALSE)
        AND earlier.id IS NULL AND t.id NOT IN (:inHand) AND\s"""
          + UNOWNED;

  private final ControlSchema control;
  private final String self;

  /**
   * Guarded by this. A task that names this instance and is not in here is left over from a failure
   * or a crash.
   */
  private final Map<Long, Held> inHand = new HashMap<>();

  private final Turns<Party> turns = new Turns<>();

  TaskClaims(ControlSchema control, Instances instances) {
    this.control = control;
    this.self = instances.self();
  }

  /** Takes the oldest task of whoever has waited longest. */
  synchronized Optional<Claim> claim() {
    List<Party> parties =
        ready("SELECT DISTINCT t.generation, t.job, IFNULL(j.rate, 0)", "")
            .query(
                (row, n) -> new Party(row.getLong(1), row.getObject(2, Long.class), row.getInt(3)))
            .list()
            .stream()
            .sorted(turns.order().thenComparing(party -> party.job != null))
            .toList();
    for (Party party : parties) {
      for (long id : readyTasks(party)) {
        Optional<Task> task = take(id);
        if (task.isPresent()) {
          inHand.put(id, new Held(party, System.nanoTime()));
          turns.begin(party);
          return Optional.of(new Claim(task.get(), party.rate()));
        }
      }
    }
    return Optional.empty();
  }

  /** Several, since other instances reach for the same ones. */
  private List<Long> readyTasks(Party party) {
    return ready(
            "SELECT t.id",
            " AND t.generation = :generation AND t.job <=> :job ORDER BY t.not_before, t.id LIMIT 16")
        .param("generation", party.generation())
        .param("job", party.job())
        .query((row, n) -> row.getLong(1))
        .list();
  }

  private JdbcClient.StatementSpec ready(String select, String ending) {
    return control
        .sql(select + " " + READY + ending)
        .param("self", self)
        // SQL has no empty list, and no task has the id 0.
        .param("inHand", Stream.concat(Stream.of(0L), inHand.keySet().stream()).toList());
  }

  private Optional<Task> take(long id) {
    int taken =
        control
            .sql("UPDATE task t SET owner = :self WHERE id = :id AND " + UNOWNED)
            .param("self", self)
            .param("id", id)
            .update();
    return taken == 0
        ? Optional.empty()
        : control
            .sql("SELECT * FROM task WHERE id = ?")
            .param(id)
            .query((row, n) -> Tasks.toTask(row))
            .optional();
  }

  /** Sends the task to the back of its party's tasks, if it is still ours. */
  void release(Task task, Duration delay, boolean failed) {
    try {
      control
          .sql(
              "UPDATE task SET owner = NULL, failing = ?, not_before = UTC_TIMESTAMP(3) + INTERVAL ? MICROSECOND WHERE id = ? AND owner = ?")
          .params(failed, delay.toNanos() / 1000, task.id(), self)
          .update();
    } finally {
      synchronized (this) {
        Held held = Objects.requireNonNull(inHand.remove(task.id()));
        turns.end(held.party(), Duration.ofNanos(System.nanoTime() - held.sinceNanos()));
      }
    }
  }

  /** Those of the tasks that are still there, and whose last turn on any instance failed. */
  List<Long> failing(Set<Long> ids) {
    return control
        .sql("SELECT id FROM task WHERE id IN (:ids) AND failing")
        .param("ids", ids)
        .query((row, n) -> row.getLong(1))
        .list();
  }

  /** Whether any task is waiting for its time, so that polling should be quick. */
  boolean any() {
    return control.sql("SELECT EXISTS (SELECT 1 FROM task)").query(Boolean.class).single();
  }
}
