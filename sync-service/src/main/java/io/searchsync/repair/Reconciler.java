package io.searchsync.repair;

import io.searchsync.apply.Barrier;
import io.searchsync.apply.RangeTask;
import io.searchsync.base.Pause;
import io.searchsync.control.Debts;
import io.searchsync.control.Indices;
import io.searchsync.control.Job;
import io.searchsync.control.Passes;
import io.searchsync.control.SearchIndex;
import io.searchsync.control.TaskKind;
import io.searchsync.job.RunningJob;
import io.searchsync.reconciler.Candidates;
import io.searchsync.reconciler.Drift;
import io.searchsync.reconciler.Recheck;
import io.searchsync.reconciler.SlotTally;
import io.searchsync.reconciler.Sweep;
import io.searchsync.schema.key.RowKey;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/**
 * One pass over a job's generation, driven from the job's thread: hands out ranges as tasks,
 * follows the candidates that they leave, and pays what was owed. Every step is stored, so a pass
 * resumes.
 */
@Component
public class Reconciler {
  private static final Logger log = LoggerFactory.getLogger(Reconciler.class);

  /**
   * Bounds the candidates that can pile up in the control schema while a batch is being repaired.
   */
  private static final int OUTSTANDING_RANGES = 8;

  private static final long POLL_MILLIS = 25;

  /** In the job's memo, so that a range costs no rewrite of the pass's whole state. */
  record Cursor(@Nullable RowKey comparedUpTo) {}

  private final Sides sides;
  private final Passes passes;
  private final CandidateQueue candidates;
  private final Repairs repairs;
  private final Barrier barrier;
  private final Debts debts;
  private final Indices indices;
  private final DriftMeters meters;
  private final FillingTables filling;

  Reconciler(
      Sides sides,
      Passes passes,
      CandidateQueue candidates,
      Repairs repairs,
      Barrier barrier,
      Debts debts,
      Indices indices,
      DriftMeters meters,
      FillingTables filling) {
    this.filling = filling;
    this.sides = sides;
    this.passes = passes;
    this.candidates = candidates;
    this.repairs = repairs;
    this.barrier = barrier;
    this.debts = debts;
    this.indices = indices;
    this.meters = meters;
  }

  /**
   * Runs the job's one pass to its end, or gives its report if it has ended. It sets the job's
   * progress, so the job must have no other tasks meanwhile.
   *
   * @param progress given the counts so far, within the transaction that stores them
   */
  public Report pass(RunningJob job, boolean repair, Consumer<ObjectNode> progress) {
    return new Pass(job, repair, progress).run();
  }

  private final class Pass {
    private final RunningJob job;
    private final boolean repair;
    private final Consumer<ObjectNode> progress;
    private final long id;
    private final long generation;
    private PassState state;

    Pass(RunningJob job, boolean repair, Consumer<ObjectNode> progress) {
      this.job = job;
      this.repair = repair;
      this.progress = progress;
      Job stored = job.current();
      id = stored.id();
      generation = stored.generation();
      state = passes.load(id, PassState.class).orElseGet(PassState::new);
    }

    Report run() {
      while (state.phase != PassState.Phase.FINISHED) {
        holdWhilePaused();
        if (tablesChanged()) {
          begin();
        } else if (state.sweep != null) {
          follow(List.of(), state.sweep, () -> {});
        } else if (!(candidates.hasFullBatch(id) && followBatch())) {
          advance();
        }
      }
      return state.report;
    }

    private boolean tablesChanged() {
      return !sides.generation(generation).fingerprint().equals(state.fingerprint);
    }

    private void begin() {
      // First, so that this pass pays what capture and the tables are about to add to the debt.
      barrier.await(generation, waitingFor -> job.stillWanted());
      indices.refresh();
      Steadiness steady = state.steady;
      state = new PassState();
      state.steady = steady;
      state.beganMillis = System.currentTimeMillis();
      state.fingerprint = sides.generation(generation).fingerprint();
      state.owed = debts.unpaid(generation).map(Debts.Debt::owed).orElse(0L);
      // Also makes every earlier write from outside visible to searches.
      barrier.await(generation, waitingFor -> job.stillWanted());
      MysqlSide.Extent extent = sides.mysql(generation).extent(id);
      if (extent.ordered()) {
        state.report.slots =
            sides
                .index(generation)
                .extent()
                .map(ends -> new Report.Slots(false, ends.first(), ends.last()))
                .orElse(null);
      } else {
        state.report.slots = new Report.Slots(true, 0, SlotTally.SLOTS - 1);
        state.writeTally(SlotTally.sizedFor(extent.rows()));
      }
      job.remember(new Cursor(null));
      store(
          () -> {
            job.discardTasks();
            candidates.discard(id);
            job.count(0, extent.rows());
          });
    }

    private void advance() {
      switch (state.phase) {
        case PLANNING -> {
          if (job.tasksLeft() < OUTSTANDING_RANGES) {
            planRange();
          } else {
            Pause.millis(4 * POLL_MILLIS);
          }
        }
        case COMPARING -> {
          if (job.tasksLeft() > 0) {
            Pause.millis(POLL_MILLIS);
          } else {
            state.phase =
                state.tally == null ? PassState.Phase.RECHECKING : PassState.Phase.TALLYING;
            store(() -> candidates.add(id, Candidates.UNSLOTTED, List.of()));
          }
        }
        case TALLYING -> {
          if (!followBatch()) {
            Candidates buckets = state.readTally().compare(sides.index(generation));
            state.phase = PassState.Phase.RECHECKING;
            state.tally = null;
            store(() -> candidates.add(id, buckets, List.of()));
          }
        }
        default -> {
          if (!followBatch()) {
            finish();
          }
        }
      }
    }

    private void planRange() {
      RowKey after = job.current().memo(Cursor.class).comparedUpTo();
      MysqlSide.Cut cut =
          sides.mysql(generation).cut(id, after, RangeTask.rowsPerRange(job.current().total(), 1));
      job.update(
          () -> {
            job.addTask(TaskKind.COMPARE, CompareTask.Spec.of(cut.model(), cut.keys()));
            job.remember(new Cursor(cut.keys().upTo()));
            if (cut.keys().upTo() == null) {
              state.phase = PassState.Phase.COMPARING;
              passes.store(id, state);
            }
          });
    }

    private boolean followBatch() {
      CandidateQueue.Batch batch = candidates.peek(id).orElse(null);
      if (batch == null) {
        return false;
      }
      if (!batch.met().isEmpty()) {
        SlotTally tally = state.readTally();
        batch.met().forEach(tally::add);
        state.writeTally(tally);
      }
      follow(
          batch.candidates().suspects(),
          batch.candidates().sweep(),
          () -> candidates.remove(batch));
      return true;
    }

    private void follow(List<String> suspects, @Nullable Sweep sweep, Runnable alsoStored) {
      Recheck.Outcome outcome =
          sides.recheck(generation, waitingFor -> job.stillWanted()).run(suspects, sweep);
      long repairedBefore = state.report.repaired;
      if (repair && !state.heldBack && !outcome.drift().isEmpty()) {
        state.heldBack = filling.any(generation);
      }
      List<Drift> drift =
          repair && !state.heldBack
              ? repairs.repair(generation, outcome.drift(), state.report, this::holdWhilePaused)
              : repairs.record(generation, outcome.drift(), state.report);
      state.sweep = outcome.rest();
      store(alsoStored);
      // What is held back is counted by the round that repairs it.
      if (!state.heldBack && !ReconcileJob.fillsIn(job.current())) {
        meters.count(sides.generation(generation), drift, state.report.repaired - repairedBefore);
      }
    }

    private void finish() {
      // Capture may be yet to tell of a key that changed under the ranges, which then missed rows.
      // This also makes the repairs visible to searches.
      barrier.await(generation, waitingFor -> job.stillWanted());
      indices.refresh();
      if (tablesChanged()) {
        return;
      }
      if (repair && filling.awaitNextRound(generation, state, job::stillWanted)) {
        begin();
        return;
      }
      Report report = state.report;
      state.phase = PassState.Phase.FINISHED;
      store(
          () -> {
            job.count(report.checked, report.checked);
            passes.finished(generation, report.unrepaired(), report.found() == 0);
            if (repair) {
              debts.pay(generation, state.owed, job.current().startedAt());
              passes.repaired(job.current(), debts.unpaid(generation).isPresent());
            }
          });
      if (report.found() > 0) {
        log.info("Reconciled {}: {}", sides.generation(generation).index(), report.counts());
      }
    }

    private void store(Runnable also) {
      job.update(
          () -> {
            also.run();
            state.report.checked = job.current().done();
            passes.store(id, state);
            progress.accept(state.report.counts());
          });
    }

    private void holdWhilePaused() {
      job.stillWanted();
      while (indices
          .find(sides.generation(generation).index())
          .filter(SearchIndex::paused)
          .isPresent()) {
        Pause.millis(8 * POLL_MILLIS);
        job.stillWanted();
      }
    }
  }
}
