package io.searchsync.reindex;

import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.job.Job;
import io.searchsync.job.JobKind;
import io.searchsync.job.RangeTask;
import io.searchsync.job.RunningJob;
import io.searchsync.reconcile.Reconciler;
import io.searchsync.runtime.Pause;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.write.GenerationGone;
import io.searchsync.write.Snapshots;
import java.util.EnumSet;
import java.util.Locale;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Takes a new generation from empty to serving. Live changes are written to it all along. */
@Component
class ReindexJob implements JobKind {
  static final String KIND = "reindex";

  private static final Logger log = LoggerFactory.getLogger(ReindexJob.class);

  private enum Step {
    LOAD,
    RESTORE,
    VERIFY,
    SWITCH
  }

  private final Indices indices;
  private final Snapshots snapshots;
  private final RangeTask ranges;
  private final PhysicalIndices physical;
  private final Reconciler reconciler;
  private final Aliases aliases;

  ReindexJob(
      Indices indices,
      Snapshots snapshots,
      RangeTask ranges,
      PhysicalIndices physical,
      Reconciler reconciler,
      Aliases aliases) {
    this.indices = indices;
    this.snapshots = snapshots;
    this.ranges = ranges;
    this.physical = physical;
    this.reconciler = reconciler;
    this.aliases = aliases;
  }

  @Override
  public String name() {
    return KIND;
  }

  @Override
  public void run(RunningJob job) {
    Job stored = job.current();
    Generation generation =
        indices
            .refresh()
            .generation(stored.generation())
            .filter(Generation::current)
            .orElseThrow(() -> new GenerationGone(stored.generation()));
    Step from =
        stored.step().isEmpty() ? Step.LOAD : Step.valueOf(stored.step().toUpperCase(Locale.ROOT));
    for (Step step : EnumSet.range(from, Step.SWITCH)) {
      job.beginStep(step.name().toLowerCase(Locale.ROOT));
      switch (step) {
        case LOAD -> load(job, generation);
        case RESTORE -> restore(job, generation);
        case VERIFY -> verify(job);
        case SWITCH -> aliases.moveTo(generation);
      }
    }
    log.info("Index {} now serves generation {}", generation.index(), generation.id());
  }

  private void load(RunningJob job, Generation generation) {
    if (job.current().total() == 0) {
      job.count(
          0,
          snapshots
              .read(generation.id(), 0, (connection, model) -> model.ranges().estimate(connection))
              .value());
    }
    ranges.loadAll(job);
    long loaded = job.current().done();
    job.count(loaded, loaded);
  }

  private void restore(RunningJob job, Generation generation) {
    physical.restoreAfterLoad(generation.physicalName(), snapshots.model(generation.id()));
    while (!physical.shardsSettled(generation.physicalName())) {
      var unused = job.current();
      Pause.millis(500);
    }
  }

  private void verify(RunningJob job) {
    Consumer<ObjectNode> show =
        report -> job.updateResult(result -> result.set("verification", report));
    show.accept(reconciler.pass(job, true, show).toJson());
  }

  @Override
  public void abandon(Job job, String reason) {
    if (indices
        .refresh()
        .generation(job.generation())
        .filter(generation -> generation.state() == Generation.State.BUILDING)
        .isPresent()) {
      indices.setState(job.generation(), Generation.State.RETIRED, reason);
      indices.refresh();
    }
  }
}
