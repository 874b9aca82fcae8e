package io.searchsync.job;

import io.searchsync.control.Job;
import io.searchsync.control.JobKind;

/** The code behind jobs of one kind. */
public interface JobHandler {
  JobKind kind();

  /**
   * Does the job, going on from its stored step. It is called again, perhaps on another instance,
   * after a crash and after any exception but {@link JobFailed}, so every step must bear repeating.
   */
  void run(RunningJob job);

  /** Cleans up after a job that failed or was cancelled. It too may be repeated. */
  default void abandon(Job job, String reason) {}
}
