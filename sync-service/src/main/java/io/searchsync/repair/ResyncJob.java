package io.searchsync.repair;

import io.searchsync.control.ControlSchema;
import io.searchsync.control.Generation;
import io.searchsync.control.Job;
import io.searchsync.job.JobFailed;
import io.searchsync.job.JobHandler;
import io.searchsync.control.Jobs;
import io.searchsync.apply.RangeTask;
import io.searchsync.job.RunningJob;
import io.searchsync.control.Tasks;
import io.searchsync.base.Json;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.write.Snapshots;
import java.util.List;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Rewrites chosen documents whether or not they differ, as after a change to an analyzer's
 * dictionary.
 */
@Component
public class ResyncJob implements JobHandler {
  public static final int MAX_IDS = 10_000;

  private static final String KIND = "resync";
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
          Job job = start(generation, Json.object().put("ids", distinct.size()));
          for (int from = 0; from < distinct.size(); from += IDS_PER_TASK) {
            tasks.add(
                generation.id(),
                job.id(),
                ResyncTask.KIND,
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
    return start(generation, Json.object().put("where", where));
  }

  private Job start(Generation generation, ObjectNode memo) {
    return jobs.start(new Job.Request(generation.index(), generation.id(), KIND, null, memo));
  }

  @Override
  public String name() {
    return KIND;
  }

  @Override
  public void run(RunningJob job) {
    Job stored = job.current();
    job.updateResult(result -> ResyncTask.tally(result, 0, 0));
    String where = stored.memo().path("where").stringValue(null);
    if (where != null) {
      ranges.forAll(job, ResyncTask.KIND, keys -> new ResyncTask.Spec(List.of(), where, keys));
    } else {
      job.update(memo -> job.count(job.current().done(), memo.path("ids").asLong()));
      job.awaitTasks();
    }
    repairs.makeSearchable(stored.generation());
    JsonNode refusal = job.current().result().path(ResyncTask.REFUSAL);
    if (refusal.isString()) {
      throw new JobFailed(refusal.asString());
    }
  }
}
