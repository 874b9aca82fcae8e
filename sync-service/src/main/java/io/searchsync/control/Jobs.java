package io.searchsync.control;

import io.searchsync.base.Cure;
import io.searchsync.base.Json;
import io.searchsync.base.Signal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** The job table. */
@Component
public class Jobs {
  /** Another running job holds the exclusion. */
  public static final class Busy extends RuntimeException {
    public Busy(Job holder) {
      super(
          "Index %s already has a running %s job, number %d. Wait for it, or cancel it with %s."
              .formatted(
                  holder.index(), holder.kind(), holder.id(), Cure.CANCEL_JOB.of(holder.id())));
    }

    Busy(Job.Request request) {
      super(
          "Index %s already has a running %s job. Wait for it, or cancel it."
              .formatted(request.index(), request.kind()));
    }
  }

  private static final String UNOWNED =
      "(owner IS NULL OR owner = :self OR owner NOT IN (" + Instances.ALIVE + "))";

  private final ControlSchema control;
  private final Tasks tasks;
  private final String self;
  private final Signal added = new Signal();

  Jobs(ControlSchema control, Instances instances, Tasks tasks) {
    this.tasks = tasks;
    this.control = control;
    this.self = instances.self();
  }

  /** Joins the caller's transaction, if there is one. */
  public Job start(Job.Request request) {
    return control.transaction(
        () -> {
          try {
            control
                .sql(
                    "INSERT INTO job (index_name, generation, kind, slot, state, memo, result, started_at) VALUES (?, ?, ?, ?, 'RUNNING', ?, '{}', UTC_TIMESTAMP(3))")
                .params(request.index(), request.generation(), request.kind().toString())
                .param(request.exclusion())
                .param(Json.MAPPER.writeValueAsString(request.memo()))
                .update();
          } catch (DuplicateKeyException e) {
            throw new Busy(request);
          }
          control.afterCommit(added::fire);
          return find(control.insertedId()).orElseThrow();
        });
  }

  public Optional<Job> find(long id) {
    return control.sql("SELECT * FROM job WHERE id = ?").param(id).query(Jobs::toJob).optional();
  }

  public Optional<Job> holding(String exclusion) {
    return control
        .sql("SELECT * FROM job WHERE slot = ?")
        .param(exclusion)
        .query(Jobs::toJob)
        .optional();
  }

  public List<Job> running() {
    return control
        .sql("SELECT * FROM job WHERE state = 'RUNNING' ORDER BY id")
        .query(Jobs::toJob)
        .list();
  }

  /** Newest first. A null filter matches every job. */
  public List<Job> page(
      @Nullable String index,
      @Nullable Long generation,
      @Nullable JobKind kind,
      Job.@Nullable State state,
      long before,
      int limit) {
    return control
        .sql(
            "SELECT * FROM job WHERE id < :before AND (:index IS NULL OR index_name = :index) AND (:kind IS NULL OR kind = :kind)"
                + " AND (:generation IS NULL OR generation = :generation)"
                + " AND (:state IS NULL OR state = :state) ORDER BY id DESC LIMIT :limit")
        .param("before", before)
        .param("index", index)
        .param("generation", generation)
        .param("kind", kind == null ? null : kind.toString())
        .param("state", state == null ? null : state.name())
        .param("limit", limit)
        .query(Jobs::toJob)
        .list();
  }

  /** The first job of that kind on a generation, for as long as it is kept. */
  public Optional<Job> first(Generation generation, JobKind kind) {
    return control
        .sql(
            "SELECT * FROM job WHERE index_name = ? AND kind = ? AND generation = ? ORDER BY id LIMIT 1")
        .params(generation.index(), kind.toString(), generation.id())
        .query(Jobs::toJob)
        .optional();
  }

  /** Asks the job to stop. Its owner cleans up, and then marks it cancelled. */
  public void cancel(long id) {
    control
        .sql("UPDATE job SET cancelling = TRUE WHERE id = ? AND state = 'RUNNING'")
        .param(id)
        .update();
  }

  /** Cancels the job and frees its exclusion at once. Its generation must be retired with it. */
  public void supersede(long id) {
    control
        .sql("UPDATE job SET cancelling = TRUE, slot = NULL WHERE id = ? AND state = 'RUNNING'")
        .param(id)
        .update();
  }

  /**
   * Swaps the exclusion that a job holds. Throws DuplicateKeyException if another job holds the new
   * one.
   */
  public void swapExclusion(long id, String exclusion) {
    control.sql("UPDATE job SET slot = ? WHERE id = ?").params(exclusion, id).update();
  }

  public void setRate(long id, int documentsPerSecond) {
    control
        .sql("UPDATE job SET rate = ?, next_at = NULL WHERE id = ?")
        .params(documentsPerSecond, id)
        .update();
  }

  public void forgetOlderThan(Duration age) {
    control
        .sql(
            "DELETE FROM job WHERE state <> 'RUNNING' AND finished_at < UTC_TIMESTAMP(3) - INTERVAL ? SECOND LIMIT 1000")
        .param(age.toSeconds())
        .update();
  }

  /** False once the job is cancelled or has ended. */
  public boolean wanted(long id) {
    return find(id)
        .filter(job -> job.state() == Job.State.RUNNING && !job.cancelling())
        .isPresent();
  }

  public Signal added() {
    return added;
  }

  public List<Long> claimable() {
    return control
        .sql("SELECT id FROM job WHERE state = 'RUNNING' AND " + UNOWNED)
        .param("self", self)
        .query((row, n) -> row.getLong(1))
        .list();
  }

  public boolean claim(long id) {
    return control
            .sql("UPDATE job SET owner = :self WHERE id = :id AND state = 'RUNNING' AND " + UNOWNED)
            .param("self", self)
            .param("id", id)
            .update()
        > 0;
  }

  /**
   * Empty if the job has ended or another instance has taken it. With {@code lock}, holds its row
   * for the transaction.
   */
  public Optional<Job> owned(long id, boolean lock) {
    return control
        .sql(
            "SELECT * FROM job WHERE id = ? AND owner = ? AND state = 'RUNNING'"
                + (lock ? " FOR UPDATE" : ""))
        .params(id, self)
        .query(Jobs::toJob)
        .optional();
  }

  public void finish(long id, Job.State state, @Nullable String error) {
    control.transaction(
        () -> {
          if (control
                  .sql(
                      "UPDATE job SET state = ?, error = ?, slot = NULL, owner = NULL, finished_at = UTC_TIMESTAMP(3) WHERE id = ? AND owner = ?")
                  .param(state.name())
                  .param(error)
                  .params(id, self)
                  .update()
              > 0) {
            tasks.deleteOf(id);
          }
        });
  }

  private static Job toJob(ResultSet row, int number) throws SQLException {
    return new Job(
        row.getLong("id"),
        row.getString("index_name"),
        row.getLong("generation"),
        JobKind.of(row.getString("kind")),
        Job.State.valueOf(row.getString("state")),
        row.getBoolean("cancelling"),
        row.getString("step"),
        row.getString("memo"),
        row.getInt("rate"),
        row.getLong("done"),
        row.getLong("total"),
        Json.object(row.getString("result")),
        row.getString("error"),
        ControlSchema.instant(row, "started_at"),
        row.getObject("finished_at") == null ? null : ControlSchema.instant(row, "finished_at"));
  }

  public void setMemo(long id, ObjectNode memo) {
    control.sql("UPDATE job SET memo = ? WHERE id = ?").params(memo.toString(), id).update();
  }

  public void setResult(long id, ObjectNode result) {
    control.sql("UPDATE job SET result = ? WHERE id = ?").params(result.toString(), id).update();
  }

  public void setStep(long id, String step) {
    control.sql("UPDATE job SET step = ? WHERE id = ?").params(step, id).update();
  }

  public void setProgress(long id, long done, long total) {
    control.sql("UPDATE job SET done = ?, total = ? WHERE id = ?").params(done, total, id).update();
  }

  /** Holds the job's row for the transaction. */
  public Optional<ObjectNode> lockResult(long id) {
    return control
        .sql("SELECT result FROM job WHERE id = ? FOR UPDATE")
        .param(id)
        .query((row, n) -> Json.object(row.getString(1)))
        .optional();
  }

  /**
   * Under a rate, this also puts off the job's next task by the time that the documents are worth.
   */
  public void addProgress(long id, long done, ObjectNode result) {
    control
        .sql(
            "UPDATE job SET total = GREATEST(total, done + :done), done = done + :done, result = :result WHERE id = :job")
        .param("done", done)
        .param("result", result.toString())
        .param("job", id)
        .update();
    control
        .sql(
            """
            SELECT rate, GREATEST(IFNULL(next_at, UTC_TIMESTAMP(3)), UTC_TIMESTAMP(3) - INTERVAL 1 SECOND) AS allowed
            FROM job WHERE id = ? AND rate > 0""")
        .param(id)
        .query(
            (row, n) ->
                ControlSchema.instant(row, "allowed").plusMillis(1000 * done / row.getInt("rate")))
        .optional()
        .ifPresent(
            next ->
                control
                    .sql("UPDATE job SET next_at = ? WHERE id = ?")
                    .params(ControlSchema.time(next), id)
                    .update());
  }
}
