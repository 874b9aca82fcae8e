package io.searchsync.job;

import io.searchsync.control.ControlSchema;
import io.searchsync.control.Instances;
import io.searchsync.control.Waiting;
import io.searchsync.runtime.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/**
 * The tasks lane: a table, so that tasks commit together with the progress that they make, and
 * never expire.
 */
@Component
public class Tasks {
  /** A task, and its job's rate or 0. */
  record Claim(Task task, int rate) {}

  private static final String UNOWNED =
      "(t.owner IS NULL OR t.owner = :self OR t.owner NOT IN (" + Instances.ALIVE + "))";

  private final ControlSchema control;
  private final String self;
  private final Signal added = new Signal();

  /**
   * Guarded by this. A task that names this instance and is not in here is left over from a failure
   * or a crash.
   */
  private final Set<Long> inHand = new HashSet<>();

  Tasks(ControlSchema control, Instances instances) {
    this.control = control;
    this.self = instances.self();
  }

  /**
   * @param spec anything that Jackson can write and {@link Task#spec} read back
   */
  public void add(long generation, @Nullable Long job, String kind, Object spec) {
    insert(generation, job, kind, spec, null);
  }

  /**
   * Adds work for changes that are not written until it is done, the oldest of them committed then.
   */
  public void addForChanges(long generation, String kind, Object spec, long committedMillis) {
    insert(generation, null, kind, spec, committedMillis);
  }

  private void insert(
      long generation,
      @Nullable Long job,
      String kind,
      Object spec,
      @Nullable Long committedMillis) {
    control
        .sql(
            "INSERT INTO task (generation, job, kind, spec, committed_millis, not_before) VALUES (?, ?, ?, ?, ?, UTC_TIMESTAMP(3))")
        .param(generation)
        .param(job)
        .params(kind, Json.MAPPER.writeValueAsString(spec))
        .param(committedMillis)
        .update();
    control.afterCommit(added::fire);
  }

  /** Each task that changes have caused counts as one. */
  public List<Waiting> waiting() {
    return control
        .sql(
            "SELECT generation, COUNT(*), MIN(committed_millis) FROM task WHERE job IS NULL AND committed_millis IS NOT NULL GROUP BY generation")
        .query((row, n) -> new Waiting(row.getLong(1), row.getLong(2), row.getLong(3)))
        .list();
  }

  public long lastId() {
    return control.sql("SELECT IFNULL(MAX(id), 0) FROM task").query(Long.class).single();
  }

  public long countUpTo(long generation, Set<String> kinds, long lastId) {
    return control
        .sql(
            "SELECT COUNT(*) FROM task WHERE generation = :generation AND kind IN (:kinds) AND id <= :last")
        .param("generation", generation)
        .param("kinds", kinds)
        .param("last", lastId)
        .query(Long.class)
        .single();
  }

  /** The next tasks of the same generation and kind. */
  public List<Task> after(Task task, int limit) {
    return control
        .sql("SELECT * FROM task WHERE generation = ? AND kind = ? AND id > ? ORDER BY id LIMIT ?")
        .params(task.generation(), task.kind(), task.id(), limit)
        .query((row, n) -> toTask(row))
        .list();
  }

  /**
   * Replaces later tasks by a spec that covers their work too. Whoever waits for them waits for
   * this earlier one.
   */
  public void absorb(Task task, Object spec, List<Long> others) {
    control.transaction(
        () -> {
          if (store(task, TaskKind.Outcome.more(spec, 0))) {
            control.sql("DELETE FROM task WHERE id IN (:ids)").param("ids", others).update();
          }
        });
  }

  private static Task toTask(ResultSet row) throws SQLException {
    return new Task(
        row.getLong("id"),
        row.getLong("generation"),
        row.getObject("job", Long.class),
        row.getString("kind"),
        row.getString("spec"));
  }

  long countOf(long job) {
    return control
        .sql("SELECT COUNT(*) FROM task WHERE job = ?")
        .param(job)
        .query(Long.class)
        .single();
  }

  Signal added() {
    return added;
  }

  /** Work that changes caused comes first; otherwise tasks take turns. */
  synchronized Optional<Claim> claim() {
    List<long[]> candidates =
        control
            .sql(
                """
        SELECT t.id, IFNULL(j.rate, 0) FROM task t
          LEFT JOIN job j ON j.id = t.job
          LEFT JOIN generation g ON g.id = t.generation
          LEFT JOIN search_index i ON i.name = g.index_name
        WHERE t.not_before <= UTC_TIMESTAMP(3) AND IFNULL(j.next_at <= UTC_TIMESTAMP(3), TRUE) AND NOT IFNULL(i.paused, FALSE)
          AND NOT IFNULL(j.cancelling, FALSE) AND\s"""
                    + UNOWNED
                    + " ORDER BY t.job IS NOT NULL, t.not_before, t.id LIMIT 64")
            .param("self", self)
            .query((row, n) -> new long[] {row.getLong(1), row.getLong(2)})
            .list();
    for (long[] candidate : candidates) {
      long id = candidate[0];
      if (!inHand.contains(id)
          && control
                  .sql("UPDATE task t SET owner = :self WHERE id = :id AND " + UNOWNED)
                  .param("self", self)
                  .param("id", id)
                  .update()
              > 0) {
        Optional<Task> task =
            control
                .sql("SELECT * FROM task WHERE id = ?")
                .param(id)
                .query((row, n) -> toTask(row))
                .optional();
        if (task.isPresent()) {
          inHand.add(id);
          return Optional.of(new Claim(task.get(), (int) candidate[1]));
        }
      }
    }
    return Optional.empty();
  }

  /** False if the task is no longer ours. */
  boolean store(Task task, TaskKind.Outcome outcome) {
    String spec = outcome.next() == null ? null : Json.MAPPER.writeValueAsString(outcome.next());
    return control.transaction(
        () -> {
          // The job's row first, as its own thread locks them.
          Optional<String> result =
              task.job() == null
                  ? Optional.empty()
                  : control
                      .sql("SELECT result FROM job WHERE id = ? FOR UPDATE")
                      .param(task.job())
                      .query(String.class)
                      .optional();
          int changed =
              spec == null
                  ? control
                      .sql("DELETE FROM task WHERE id = ? AND owner = ?")
                      .params(task.id(), self)
                      .update()
                  : control
                      .sql("UPDATE task SET spec = ? WHERE id = ? AND owner = ?")
                      .params(spec, task.id(), self)
                      .update();
          if (changed > 0) {
            result.ifPresent(before -> countTowardsJob(task, outcome, before));
          }
          return changed > 0;
        });
  }

  private void countTowardsJob(Task task, TaskKind.Outcome outcome, String before) {
    ObjectNode result = Json.object(before);
    if (outcome.tally() != null) {
      outcome.tally().accept(result);
    }
    control
        .sql(
            """
        UPDATE job SET done = done + :done, total = GREATEST(total, done), result = :result,
          next_at = IF(rate > 0, GREATEST(IFNULL(next_at, UTC_TIMESTAMP(3)), UTC_TIMESTAMP(3) - INTERVAL 1 SECOND)
            + INTERVAL (1000000 * :done DIV GREATEST(rate, 1)) MICROSECOND, NULL)
        WHERE id = :job""")
        .param("done", outcome.done())
        .param("result", result.toString())
        .param("job", task.job())
        .update();
  }

  /** Sends the task to the back of the lane, if it is still there. */
  void release(Task task, Duration delay) {
    try {
      control
          .sql(
              "UPDATE task SET owner = NULL, not_before = UTC_TIMESTAMP(3) + INTERVAL ? MICROSECOND WHERE id = ? AND owner = ?")
          .params(delay.toNanos() / 1000, task.id(), self)
          .update();
    } finally {
      synchronized (this) {
        inHand.remove(task.id());
      }
    }
  }

  /** Whether any task is waiting for its time, so that polling should be quick. */
  boolean any() {
    return control.sql("SELECT EXISTS (SELECT 1 FROM task)").query(Boolean.class).single();
  }
}
