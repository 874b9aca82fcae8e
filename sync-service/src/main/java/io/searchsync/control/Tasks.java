package io.searchsync.control;

import io.searchsync.base.Json;
import io.searchsync.base.Signal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * The tasks lane: a table, so that tasks commit together with the progress that they make, and
 * never expire.
 */
@Component
public class Tasks {
  static final String UNOWNED =
      "(t.owner IS NULL OR t.owner = :self OR t.owner NOT IN (" + Instances.ALIVE + "))";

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
  public void add(long generation, @Nullable Long job, TaskKind kind, Object spec) {
    insert(generation, job, kind, spec, null, null);
  }

  /**
   * Adds work for changes that are not written until it is done, and gives its id.
   *
   * @param committedMillis of the oldest of them
   * @param follows a task that must end before this one is taken
   */
  public long addForChanges(
      long generation, TaskKind kind, Object spec, long committedMillis, @Nullable Long follows) {
    return control.transaction(
        () -> {
          insert(generation, null, kind, spec, committedMillis, follows);
          return control.insertedId();
        });
  }

  private void insert(
      long generation,
      @Nullable Long job,
      TaskKind kind,
      Object spec,
      @Nullable Long committedMillis,
      @Nullable Long follows) {
    control
        .sql(
            "INSERT INTO task (generation, job, kind, spec, committed_millis, follows, not_before) VALUES (?, ?, ?, ?, ?, ?, UTC_TIMESTAMP(3))")
        .param(generation)
        .param(job)
        .params(kind.toString(), Json.MAPPER.writeValueAsString(spec))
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

  public long countUpTo(long generation, Set<TaskKind> kinds, long lastId) {
    return control
        .sql(
            "SELECT COUNT(*) FROM task WHERE generation = :generation AND kind IN (:kinds) AND id <= :last")
        .param("generation", generation)
        .param("kinds", kinds.stream().map(TaskKind::toString).toList())
        .param("last", lastId)
        .query(Long.class)
        .single();
  }

  /** The next tasks of the same generation and kind. */
  public List<Task> after(Task task, int limit) {
    return control
        .sql("SELECT * FROM task WHERE generation = ? AND kind = ? AND id > ? ORDER BY id LIMIT ?")
        .params(task.generation(), task.kind().toString(), task.id(), limit)
        .query((row, n) -> toTask(row))
        .list();
  }

  public static Task toTask(ResultSet row) throws SQLException {
    return new Task(
        row.getLong("id"),
        row.getLong("generation"),
        ControlSchema.numberOrNull(row, "job"),
        TaskKind.of(row.getString("kind")),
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

  /** Makes the task this instance's, unless a live one has it. */
  public Optional<Task> take(long id) {
    int taken =
        control
            .sql("UPDATE task AS t SET owner = :self WHERE id = :id AND " + UNOWNED)
            .param("self", self)
            .param("id", id)
            .update();
    return taken == 0
        ? Optional.empty()
        : control
            .sql("SELECT * FROM task WHERE id = ?")
            .param(id)
            .query((row, n) -> toTask(row))
            .optional();
  }

  /** Sends the task to the back, if it is still this instance's. */
  public void release(Task task, Duration delay, boolean failed) {
    control
        .sql(
            "UPDATE task SET owner = NULL, failing = ?, not_before = UTC_TIMESTAMP(3) + INTERVAL ? SECOND WHERE id = ? AND owner = ?")
        .params(failed, delay.toMillis() / 1000.0, task.id(), self)
        .update();
  }

  /** False if the task is no longer this instance's. */
  public boolean advance(Task task, Object spec) {
    return control
            .sql("UPDATE task SET spec = ? WHERE id = ? AND owner = ?")
            .params(Json.MAPPER.writeValueAsString(spec), task.id(), self)
            .update()
        > 0;
  }

  /** False if the task is no longer this instance's. */
  public boolean finish(Task task) {
    return control
            .sql("DELETE FROM task WHERE id = ? AND owner = ?")
            .params(task.id(), self)
            .update()
        > 0;
  }

  /**
   * Replaces later tasks by a spec that covers their work too. Whoever waits for them waits for
   * this earlier one.
   */
  public void absorb(Task task, Object spec, List<Long> others) {
    control.transaction(
        () -> {
          if (advance(task, spec)) {
            control.sql("DELETE FROM task WHERE id IN (:ids)").param("ids", others).update();
          }
        });
  }

  public void deleteOf(long job) {
    control.sql("DELETE FROM task WHERE job = ?").param(job).update();
  }

  /** Makes a locked task cover more changes. Whoever would wait for those waits for it. */
  public void widen(long task, Object spec, long committedMillis) {
    control
        .sql("UPDATE task SET spec = ?, committed_millis = LEAST(committed_millis, ?) WHERE id = ?")
        .params(Json.MAPPER.writeValueAsString(spec), committedMillis, task)
        .update();
  }

  /** Those of the tasks that are still there, and whose last turn on any instance failed. */
  public List<Long> failing(Set<Long> ids) {
    return control
        .sql("SELECT id FROM task WHERE id IN (:ids) AND failing")
        .param("ids", ids)
        .query((row, n) -> row.getLong(1))
        .list();
  }

  /** Whether any task is waiting for its time, so that polling should be quick. */
  public boolean any() {
    return control.sql("SELECT EXISTS (SELECT 1 FROM task)").query(Boolean.class).single();
  }
}
