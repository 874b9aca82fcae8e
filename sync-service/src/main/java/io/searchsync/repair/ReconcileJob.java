package io.searchsync.repair;

import io.searchsync.base.Pause;
import io.searchsync.config.Settings;
import io.searchsync.control.Debts;
import io.searchsync.control.Generation;
import io.searchsync.control.Job;
import io.searchsync.control.JobKind;
import io.searchsync.control.Jobs;
import io.searchsync.control.Passes;
import io.searchsync.job.JobHandler;
import io.searchsync.job.RunningJob;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/**
 * A pass as a job of its own. One runs on a generation at a time, and behind it wait at most one
 * that repairs and one that does not. A request never joins a pass that has begun, since that pass
 * may already be beyond what the caller wants checked.
 */
@Component
public class ReconcileJob implements JobHandler {

  /** The job's memo. */
  record Memo(boolean repair, String cause) {}

  private static final String QUEUED = "queued";
  private static final String COMPARING = "comparing";
  private static final long QUEUE_POLL_MILLIS = 100;

  private final Jobs jobs;
  private final Sides sides;
  private final Passes passes;
  private final Reconciler reconciler;
  private final Debts debts;
  private final int rate;

  ReconcileJob(
      Jobs jobs,
      Sides sides,
      Passes passes,
      Reconciler reconciler,
      Debts debts,
      Settings settings) {
    this.jobs = jobs;
    this.sides = sides;
    this.passes = passes;
    this.reconciler = reconciler;
    this.debts = debts;
    rate = settings.reconcile().rate();
  }

  /** A job whose pass begins after this call: a new one, or the one that is already queued. */
  public Job request(Generation generation, boolean repair, String cause) {
    String exclusion = queueExclusion(generation.id(), repair);
    while (true) {
      try {
        return jobs.start(
            new Job.Request(
                generation.index(),
                generation.id(),
                JobKind.RECONCILE,
                exclusion,
                new Memo(repair, cause)));
      } catch (Jobs.Busy e) {
        Optional<Job> queued = jobs.holding(exclusion).filter(job -> !job.cancelling());
        if (queued.isPresent()) {
          return queued.get();
        }
        Pause.millis(QUEUE_POLL_MILLIS);
      }
    }
  }

  private static String queueExclusion(long generation, boolean repair) {
    return "queued-" + (repair ? "repair" : "check") + ":" + generation;
  }

  static boolean repairs(Job job) {
    return job.kind() == JobKind.RECONCILE && job.memo(Memo.class).repair();
  }

  static boolean fillsIn(Job job) {
    return repairs(job) && job.memo(Memo.class).cause().equals(Debts.DEFINITION_CHANGED);
  }

  @Override
  public JobKind kind() {
    return JobKind.RECONCILE;
  }

  @Override
  public void run(RunningJob job) {
    Job stored = job.current();
    if (!stored.step().equals(COMPARING)) {
      awaitTurn(job, stored);
    }
    Consumer<ObjectNode> show =
        report ->
            job.updateResult(
                result ->
                    result
                        .put("repair", repairs(stored))
                        .put("cause", stored.memo(Memo.class).cause())
                        .setAll(report));
    show.accept(reconciler.pass(job, repairs(stored), show).toJson());
  }

  /** A generation that is being built gets its pass from its own job. */
  private void awaitTurn(RunningJob job, Job stored) {
    String exclusion = JobKind.RECONCILE + ":" + stored.generation();
    while (true) {
      if (sides.generation(stored.generation()).state() != Generation.State.BUILDING
          && jobs.holding(exclusion).isEmpty()) {
        try {
          job.update(
              () -> {
                jobs.swapExclusion(stored.id(), exclusion);
                if (rate > 0 && job.current().rate() == 0) {
                  jobs.setRate(stored.id(), rate);
                }
                job.beginStep(COMPARING);
              });
          return;
        } catch (DuplicateKeyException e) {
          // The other queued job was quicker.
        }
      }
      if (!job.current().step().equals(QUEUED)) {
        job.beginStep(QUEUED);
      }
      Pause.millis(QUEUE_POLL_MILLIS);
    }
  }

  @Override
  public void abandon(Job job, String reason) {
    if (repairs(job)) {
      passes.gaveUp(job.generation(), debts.unpaid(job.generation()).isPresent());
    }
  }
}
