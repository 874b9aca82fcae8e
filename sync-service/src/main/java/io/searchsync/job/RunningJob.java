package io.searchsync.job;

import io.searchsync.control.Jobs;
import io.searchsync.control.Tasks;
import io.searchsync.control.Job;
import io.searchsync.control.ControlSchema;
import io.searchsync.base.Pause;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/**
 * A job in the hands of its thread. Every method stops the job, by an exception, once it is
 * cancelled or taken over.
 */
public final class RunningJob {
  /** The operator has cancelled the job. */
  static final class Cancelled extends RuntimeException {}

  /** Another instance has the job now. */
  static final class Lost extends RuntimeException {}

  private static final long POLL_MILLIS = 50;

  private final long id;
  private final ControlSchema control;
  private final Jobs jobs;
  private final Tasks tasks;
  private final Runnable onProgress;

  RunningJob(long id, ControlSchema control, Jobs jobs, Tasks tasks, Runnable onProgress) {
    this.id = id;
    this.control = control;
    this.jobs = jobs;
    this.tasks = tasks;
    this.onProgress = onProgress;
  }

  /** The job as it is stored now. */
  public Job current() {
    return stillOurs(false);
  }

  /**
   * Commits changes to the memo together with whatever else {@code change} does to the control
   * schema.
   */
  public void update(Consumer<ObjectNode> change) {
    control.transaction(
        () -> {
          ObjectNode memo = stillOurs(true).memo();
          change.accept(memo);
          control.sql("UPDATE job SET memo = ? WHERE id = ?").params(memo.toString(), id).update();
        });
    onProgress.run();
  }

  public void updateResult(Consumer<ObjectNode> change) {
    control.transaction(
        () -> {
          ObjectNode result = stillOurs(true).result();
          change.accept(result);
          control
              .sql("UPDATE job SET result = ? WHERE id = ?")
              .params(result.toString(), id)
              .update();
        });
  }

  public void beginStep(String step) {
    update(memo -> control.sql("UPDATE job SET step = ? WHERE id = ?").params(step, id).update());
  }

  /** Sets the progress. Tasks add their documents to {@code done}. */
  public void count(long done, long total) {
    update(
        memo ->
            control
                .sql("UPDATE job SET done = ?, total = ? WHERE id = ?")
                .params(done, total, id)
                .update());
  }

  /**
   * To survive a crash exactly once, call it within {@link #update} and move a cursor in the memo.
   */
  public void addTask(String kind, Object spec) {
    tasks.add(current().generation(), id, kind, spec);
  }

  public void discardTasks() {
    control.sql("DELETE FROM task WHERE job = ?").param(id).update();
  }

  /** Blocks until this job has no task left. */
  public void awaitTasks() {
    var unused = awaitTasks(0, () -> true);
  }

  /**
   * Blocks until no more than {@code most} are left. False if they stopped being worth it first.
   */
  public boolean awaitTasks(int most, BooleanSupplier worthIt) {
    for (int round = 0; tasksLeft() > most && worthIt.getAsBoolean(); round++) {
      stillWanted();
      // With tasks to spare, nothing waits for this thread.
      Pause.millis(most > 0 ? 4 * POLL_MILLIS : Math.min(4 * POLL_MILLIS, 10 + 5L * round));
    }
    return worthIt.getAsBoolean();
  }

  /** How many instances there are to share its tasks. */
  public int instances() {
    return Math.max(1, tasks.instances());
  }

  public long tasksLeft() {
    onProgress.run();
    return tasks.countOf(id);
  }

  /** Only stops the job if it should stop. */
  public void stillWanted() {
    var unused = current();
  }

  private Job stillOurs(boolean lock) {
    Job job = jobs.owned(id, lock).orElseThrow(Lost::new);
    if (job.cancelling()) {
      throw new Cancelled();
    }
    return job;
  }
}
