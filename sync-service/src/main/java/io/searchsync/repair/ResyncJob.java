package io.searchsync.repair;

import io.searchsync.apply.RangeTask;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Generation;
import io.searchsync.control.Job;
import io.searchsync.control.JobKind;
import io.searchsync.control.Jobs;
import io.searchsync.control.TaskKind;
import io.searchsync.control.Tasks;
import io.searchsync.job.JobFailed;
import io.searchsync.job.JobHandler;
import io.searchsync.job.RunningJob;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.write.Snapshots;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/**
 * Rewrites chosen documents whether or not they differ, as after a change to an analyzer's
 * dictionary.
 */
@Component
public class ResyncJob implements JobHandler {
  /** The job's memo: how many ids were given, or else the condition. */
  record Memo(long ids, @Nullable String where) {}

  public static final int MAX_IDS = 10_000;

  private static final int IDS_PER_TASK = 500;

  private final Jobs jobs;
  private final Snapshots snapshots;
  private final RangeTask ranges;
  private final Repairs repairs;
  private final Tasks tasks;
  private final ControlSchema control;

  ResyncJob(
      Jobs jobs,
      Snapshots snapshots,
      RangeTask ranges,
      Repairs repairs,
      Tasks tasks,
      ControlSchema control) {
    this.jobs = jobs;
    this.snapshots = snapshots;
    this.ranges = ranges;
    this.repairs = repairs;
    this.tasks = tasks;
    this.control = control;
  }

  /** The ids go straight into tasks, since a job's row is rewritten with every page. */
  public Job ofIds(Generation generation, List<String> ids) {
    List<String> distinct = ids.stream().distinct().toList();
    repairs.makeSearchable(generation.id());
    return control.transaction(
        () -> {
          Job job = start(generation, new Memo(distinct.size(), null));
          for (int from = 0; from < distinct.size(); from += IDS_PER_TASK) {
            tasks.add(
                generation.id(),
                job.id(),
                TaskKind.RESYNC,
                new ResyncTask.Spec(
                    distinct.subList(from, Math.min(distinct.size(), from + IDS_PER_TASK)),
                    null,
                    KeyRange.ALL));
          }
          return job;
        });
  }

  /**
   * @throws BadInputException if {@code where} would be refused in a definition, or fails on the
   *     first row
   */
  public Job ofRows(Generation generation, String where) {
    snapshots.read(
        generation.id(),
        0,
        (connection, model) ->
            ResyncTask.matching(
                connection,
                model,
                new KeyRange(null, model.ranges().boundary(connection, null, 1)),
                where,
                1));
    repairs.makeSearchable(generation.id());
    return start(generation, new Memo(0, where));
  }

  private Job start(Generation generation, Memo memo) {
    return jobs.start(
        new Job.Request(generation.index(), generation.id(), JobKind.RESYNC, null, memo));
  }

  @Override
  public JobKind kind() {
    return JobKind.RESYNC;
  }

  @Override
  public void run(RunningJob job) {
    Job stored = job.current();
    job.updateResult(result -> ResyncTask.tally(result, 0, 0));
    Memo memo = stored.memo(Memo.class);
    String where = memo.where();
    if (where != null) {
      ranges.forAll(job, TaskKind.RESYNC, keys -> new ResyncTask.Spec(List.of(), where, keys));
    } else {
      job.update(() -> job.count(job.current().done(), memo.ids()));
      job.awaitTasks();
    }
    repairs.makeSearchable(stored.generation());
    JsonNode refusal = job.current().result().path(ResyncTask.REFUSAL);
    if (refusal.isString()) {
      throw new JobFailed(refusal.asString());
    }
  }
}
