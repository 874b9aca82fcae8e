package io.searchsync.job;

import io.searchsync.control.ControlSchema;
import io.searchsync.control.Jobs;
import io.searchsync.control.Task;
import io.searchsync.control.TaskSubjects;
import io.searchsync.control.Tasks;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Stores what a task has done, in one transaction with its job's progress. */
@Component
class TaskOutcomes {
  private final ControlSchema control;
  private final Tasks tasks;
  private final TaskSubjects subjects;
  private final Jobs jobs;

  TaskOutcomes(ControlSchema control, Tasks tasks, TaskSubjects subjects, Jobs jobs) {
    this.control = control;
    this.tasks = tasks;
    this.subjects = subjects;
    this.jobs = jobs;
  }

  /** False if the task is no longer this instance's. */
  boolean store(Task task, TaskHandler.Outcome outcome) {
    Long job = task.job();
    Object next = outcome.next();
    return control.transaction(
        () -> {
          // The job's row first, as its own thread locks them.
          ObjectNode result = job == null ? null : jobs.lockResult(job).orElse(null);
          if (!(next == null ? tasks.finish(task) : tasks.advance(task, next))) {
            return false;
          }
          if (job != null && result != null) {
            if (outcome.tally() != null) {
              outcome.tally().accept(result);
            }
            jobs.addProgress(job, outcome.done(), result);
          } else if (job == null && next == null) {
            subjects.forget(task.id());
          }
          return true;
        });
  }
}
