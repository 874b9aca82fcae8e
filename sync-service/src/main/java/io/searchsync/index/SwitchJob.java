package io.searchsync.index;

import io.searchsync.apply.Barrier;
import io.searchsync.base.Pause;
import io.searchsync.control.Debts;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.Job;
import io.searchsync.control.JobKind;
import io.searchsync.job.JobHandler;
import io.searchsync.job.RunningJob;
import io.searchsync.repair.Verification;
import java.util.ArrayList;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Moves the alias to a generation that is built already: forwards, or back for a rollback. */
final class SwitchJob implements JobHandler {

  /** Debts that never stop coming hold for the serving generation too, or are an objection. */
  private static final int ROUNDS_OF_DEBT = 3;

  /** The two kinds differ in name alone. */
  @Configuration(proxyBeanMethods = false)
  record Kinds(
      Indices indices,
      Barrier barrier,
      Debts debts,
      Verification verification,
      Objections objections,
      Handover handover,
      Aliases aliases) {
    @Bean
    JobHandler switchJob() {
      return new SwitchJob(JobKind.SWITCH, this);
    }

    @Bean
    JobHandler rollbackJob() {
      return new SwitchJob(JobKind.ROLLBACK, this);
    }
  }

  private final JobKind kind;
  private final Kinds parts;

  private SwitchJob(JobKind kind, Kinds parts) {
    this.kind = kind;
    this.parts = parts;
  }

  @Override
  public JobKind kind() {
    return kind;
  }

  @Override
  public void run(RunningJob job) {
    Generation target = parts.handover().target(job);
    var found = new ArrayList<String>();
    if (target.state() != Generation.State.SERVING) {
      boolean force = SwitchMemo.of(job.current()).force();
      if (!force && target.reason() != null) {
        job.beginStep("verify");
        found.addAll(parts.verification().run(job));
      }
      job.beginStep("catch-up");
      catchUp(job, target);
      if (!force) {
        if (target.state() == Generation.State.READY) {
          found.addAll(parts.objections().ofChecks(target));
          found.addAll(parts.objections().ofLosses(job, target));
        }
        found.addAll(
            parts.objections().ofDeadLetters(job, target, Foreign.allowedIn(job.current())));
        found.addAll(parts.objections().ofSkippedWrites(target));
      }
    }
    job.beginStep("switch");
    parts.handover().conclude(job, target, found, true);
  }

  /** A generation that is not serving skips what it cannot take, and owes a reconcile for it. */
  private void catchUp(RunningJob job, Generation target) {
    for (int round = 0; ; round++) {
      parts.barrier().await(target.id(), waitingFor -> job.stillWanted());
      Debts.Debt debt = parts.debts().unpaid(target.id()).orElse(null);
      if (debt == null || round == ROUNDS_OF_DEBT) {
        return;
      }
      job.updateResult(result -> result.put("owedReconcile", debt.reason()));
      while (!parts.debts().isPaid(debt)) {
        var unused = parts.handover().target(job);
        Pause.millis(100);
      }
    }
  }

  @Override
  public void abandon(Job job, String reason) {
    parts.indices().refresh().generation(job.generation()).ifPresent(parts.aliases()::settle);
  }
}
