package io.searchsync.control;

import io.searchsync.job.TaskHandler;
import io.searchsync.base.Signal;
import io.searchsync.base.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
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
  private final ControlSchema control;
  private final String self;
  private final Signal added = new Signal();

  Tasks(ControlSchema control, Instances instances) {
    this.control = control;
    this.self = instances.self();
  }

  /**
   * @param spec anything that Jackson can write and {@link Task#spec} read back
   */
  public void add(long generation, @Nullable Long job, String kind, Object spec) {
    insert(generation, job, kind, spec, null, null);
  }

  /**
   * Adds work for changes that are not written until it is done, the oldest of them committed then.
   */
  public void addForChanges(long generation, String kind, Object spec, long committedMillis) {
    insert(generation, null, kind, spec, committedMillis, null);
  }

  void insert(
      long generation,
      @Nullable Long job,
      String kind,
      Object spec,
      @Nullable Long committedMillis,
      @Nullable Long follows) {
    control
        .sql(
            "INSERT INTO task (generation, job, kind, spec, committed_millis, follows, not_before) VALUES (?, ?, ?, ?, ?, ?, UTC_TIMESTAMP(3))")
        .param(generation)
        .param(job)
        .params(kind, Json.MAPPER.writeValueAsString(spec))
        .param(committedMillis)
        .param(follows)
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
          if (store(task, TaskHandler.Outcome.more(spec, 0))) {
            control.sql("DELETE FROM task WHERE id IN (:ids)").param("ids", others).update();
          }
        });
  }

  public static Task toTask(ResultSet row) throws SQLException {
    return new Task(
        row.getLong("id"),
        row.getLong("generation"),
        row.getObject("job", Long.class),
        row.getString("kind"),
        row.getString("spec"));
  }

  public long countOf(long job) {
    return control
        .sql("SELECT COUNT(*) FROM task WHERE job = ?")
        .param(job)
        .query(Long.class)
        .single();
  }

  public Signal added() {
    return added;
  }

  /** How many instances are running. */
  public int instances() {
    return control.sql(Instances.ALIVE).query(String.class).list().size();
  }

  /** False if the task is no longer ours. */
  public boolean store(Task task, TaskHandler.Outcome outcome) {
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
            if (spec == null && task.job() == null) {
              control.sql("DELETE FROM task_subject WHERE task = ?").param(task.id()).update();
            }
          }
          return changed > 0;
        });
  }

  private void countTowardsJob(Task task, TaskHandler.Outcome outcome, String before) {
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
}
