package io.searchsync.index;

import io.searchsync.apply.Barrier;
import io.searchsync.apply.RangeTask;
import io.searchsync.base.Failures;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.Job;
import io.searchsync.control.JobKind;
import io.searchsync.control.Jobs;
import io.searchsync.job.JobFailed;
import io.searchsync.job.JobHandler;
import io.searchsync.job.RunningJob;
import io.searchsync.repair.Verification;
import io.searchsync.search.Inherited;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.SearchException;
import io.searchsync.write.Snapshots;
import java.util.ArrayList;
import java.util.Locale;
import org.springframework.stereotype.Component;

/** Takes a new generation from empty to serving. Live changes are written to it all along. */
@Component
class ReindexJob implements JobHandler {

  private enum Step {
    LOAD,
    RESTORE,
    VERIFY,
    SWITCH;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final Indices indices;
  private final Lifecycle lifecycle;
  private final Jobs jobs;
  private final Snapshots snapshots;
  private final RangeTask ranges;
  private final PhysicalIndices physical;

  private final Replicas replicas;
  private final Verification verification;
  private final Objections objections;
  private final Handover handover;
  private final Aliases aliases;
  private final Barrier barrier;

  ReindexJob(
      Indices indices,
      Jobs jobs,
      Snapshots snapshots,
      RangeTask ranges,
      PhysicalIndices physical,
      Replicas replicas,
      Verification verification,
      Objections objections,
      Handover handover,
      Aliases aliases,
      Lifecycle lifecycle,
      Barrier barrier) {
    this.barrier = barrier;
    this.lifecycle = lifecycle;
    this.indices = indices;
    this.jobs = jobs;
    this.snapshots = snapshots;
    this.ranges = ranges;
    this.physical = physical;
    this.replicas = replicas;

    this.verification = verification;
    this.objections = objections;
    this.handover = handover;
    this.aliases = aliases;
  }

  @Override
  public JobKind kind() {
    return JobKind.REINDEX;
  }

  @Override
  public void run(RunningJob job) {
    Generation generation = handover.target(job);
    if (generation.state() == Generation.State.SERVING) {
      job.updateResult(result -> result.put("switched", true));
      return;
    }
    String step = job.current().step();
    Step from = step.isEmpty() ? Step.LOAD : Step.valueOf(step.toUpperCase(Locale.ROOT));
    if (from == Step.LOAD) {
      job.beginStep(Step.LOAD.label());
      load(job, generation);
    }
    if (from.compareTo(Step.RESTORE) <= 0) {
      job.beginStep(Step.RESTORE.label());
      restore(job, generation);
      job.beginStep(Step.VERIFY.label());
    }
    // Also when resuming the switch, for the changes and debts that have come since.
    var found = new ArrayList<>(verification.run(job));
    job.beginStep(Step.SWITCH.label());
    Job stored = job.current();
    found.addAll(objections.ofChecks(generation));
    found.addAll(objections.ofLosses(job, generation));
    found.addAll(objections.ofDeadLetters(job, generation, Foreign.allowedIn(stored)));
    found.addAll(objections.ofSkippedWrites(generation));
    handover.conclude(job, generation, found, !SwitchMemo.of(stored).manual());
  }

  private void load(RunningJob job, Generation generation) {
    barrier.awaitFollowed(generation.id(), job::stillWanted);
    if (job.current().total() == 0) {
      job.count(
          0,
          snapshots
              .scan(
                  generation.id(),
                  job.current().id(),
                  0,
                  (connection, model) -> model.ranges().estimate(connection))
              .value());
    }
    ranges.loadAll(job);
    long loaded = job.current().done();
    job.count(loaded, loaded);
  }

  private void restore(RunningJob job, Generation generation) {
    try {
      physical.restoreAfterLoad(
          generation.physicalName(),
          generation.definition(),
          Inherited.parse(generation.inherited()));
    } catch (SearchException e) {
      throw e.status() == 400
          ? new JobFailed(Failures.describe(Refusals.explain(e, generation.definition())))
          : e;
    }
    // While nothing answers to the name, an index short of replicas is better than none.
    if (Foreign.allowedIn(job.current()).any()
        || indices
            .find(generation.index())
            .flatMap(index -> index.in(Generation.State.SERVING))
            .isPresent()) {
      replicas.await(job, generation);
    }
  }

  @Override
  public void abandon(Job job, String reason) {
    if (jobs.find(job.id()).filter(now -> now.step().equals(Step.SWITCH.label())).isPresent()) {
      indices.refresh().generation(job.generation()).ifPresent(aliases::settle);
    }
    lifecycle.change(job.index(), states -> states.abandon(job.generation(), reason));
  }
}
