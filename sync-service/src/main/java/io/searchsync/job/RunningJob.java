package io.searchsync.job;

import io.searchsync.base.Json;
import io.searchsync.base.Pause;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Instances;
import io.searchsync.control.Job;
import io.searchsync.control.Jobs;
import io.searchsync.control.TaskKind;
import io.searchsync.control.Tasks;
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
  private final Instances instances;
  private final ControlSchema control;
  private final Jobs jobs;
  private final Tasks tasks;
  private final Runnable onProgress;

  RunningJob(
      long id,
      ControlSchema control,
      Jobs jobs,
      Tasks tasks,
      Runnable onProgress,
      Instances instances) {
    this.instances = instances;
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
   * Commits what {@code change} does to the control schema, unless the job has been cancelled or
   * taken over.
   */
  public void update(Runnable change) {
    control.transaction(
        () -> {
          stillOurs(true);
          change.run();
        });
    onProgress.run();
  }

  /** Sets the memo's keys that this record has, and leaves the others. */
  public void remember(Record part) {
    update(() -> jobs.setMemo(id, Json.object(current().memoJson()).setAll(Json.of(part))));
  }

  public void updateResult(Consumer<ObjectNode> change) {
    control.transaction(
        () -> {
          ObjectNode result = stillOurs(true).result();
          change.accept(result);
          jobs.setResult(id, result);
        });
  }

  public void beginStep(String step) {
    update(() -> jobs.setStep(id, step));
  }

  /** Sets the progress. Tasks add their documents to {@code done}. */
  public void count(long done, long total) {
    update(() -> jobs.setProgress(id, done, total));
  }

  /**
   * To survive a crash exactly once, call it within {@link #update} and {@link #remember} a cursor.
   */
  public void addTask(TaskKind kind, Object spec) {
    tasks.add(current().generation(), id, kind, spec);
  }

  public void discardTasks() {
    tasks.deleteOf(id);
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
    return Math.max(1, instances.count());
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
