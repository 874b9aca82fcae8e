package io.searchsync.repair;

import io.searchsync.control.ControlSchema;
import io.searchsync.control.DeadLetterFilter;
import io.searchsync.control.DeadLetterQueue;
import io.searchsync.control.DeadLetters;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.Job;
import io.searchsync.control.JobKind;
import io.searchsync.control.Jobs;
import io.searchsync.control.TaskKind;
import io.searchsync.control.Tasks;
import io.searchsync.job.JobHandler;
import io.searchsync.job.RunningJob;
import io.searchsync.search.PhysicalIndices;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** A replay that the operator has asked for. */
@Component
public class ReplayJob implements JobHandler {
  /** The job's memo. */
  record Memo(long entries, DeadLetterFilter selection) {}

  /** Stands for the index of a job that spans all. */
  private static final String EVERY_INDEX = "*";

  private final ControlSchema control;
  private final Indices indices;
  private final Jobs jobs;
  private final Tasks tasks;
  private final DeadLetterQueue queue;
  private final DeadLetters deadLetters;
  private final PhysicalIndices physical;

  ReplayJob(
      ControlSchema control,
      Indices indices,
      Jobs jobs,
      Tasks tasks,
      DeadLetterQueue queue,
      DeadLetters deadLetters,
      PhysicalIndices physical) {
    this.control = control;
    this.indices = indices;
    this.jobs = jobs;
    this.tasks = tasks;
    this.queue = queue;
    this.deadLetters = deadLetters;
    this.physical = physical;
  }

  public Job start(@Nullable String index, DeadLetterFilter wanted) {
    List<Long> generations =
        wanted.generations().stream()
            .filter(id -> !queue.page(wanted.in(id), null, 1).isEmpty())
            .toList();
    var selection = new DeadLetterFilter(generations, wanted.id(), wanted.cause(), wanted.field());
    var memo = new Memo(queue.count(selection), selection);
    return control.transaction(
        () -> {
          Job job =
              jobs.start(
                  new Job.Request(
                      index == null ? EVERY_INDEX : index,
                      generations.isEmpty() ? 0 : generations.get(0),
                      kind(),
                      null,
                      memo));
          generations.forEach(
              id ->
                  tasks.add(
                      id, job.id(), TaskKind.REPLAY, new ReplayTask.Spec(selection.in(id), null)));
          return job;
        });
  }

  @Override
  public JobKind kind() {
    return JobKind.REPLAY;
  }

  @Override
  public void run(RunningJob job) {
    Memo memo = job.current().memo(Memo.class);
    job.update(() -> job.count(job.current().done(), memo.entries()));
    job.awaitTasks();
    Job stored = job.current();
    DeadLetterFilter selection = memo.selection();
    indices.refresh();
    for (long id : selection.generations()) {
      indices
          .generation(id)
          .filter(Generation::current)
          .ifPresent(
              generation -> {
                physical.refresh(generation.physicalName());
                deadLetters.relieve(generation);
              });
    }
    long remaining = queue.count(selection);
    job.count(stored.done(), stored.done());
    job.updateResult(result -> result.put("replayed", stored.done()).put("remaining", remaining));
  }
}
