package io.searchsync.repair;

import io.searchsync.apply.Barrier;
import io.searchsync.base.Cure;
import io.searchsync.base.Failures;
import io.searchsync.control.DeadLetterFilter;
import io.searchsync.control.DeadLetterQueue;
import io.searchsync.control.Debts;
import io.searchsync.control.Passes;
import io.searchsync.job.RunningJob;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/**
 * Proves that a job's generation equals MySQL before it gets the alias. A repair proves nothing,
 * since the index may not keep what it is sent, so a pass that repairs is followed by another.
 */
@Component
public class Verification {

  /**
   * In the job's memo.
   *
   * @param verificationPass 0 during the first
   * @param verificationOwed whether a debt explains what this pass repairs
   */
  record Round(int verificationPass, boolean verificationOwed) {}

  /** Debts that never stop coming hold for the serving generation too, or are an objection. */
  private static final int MOST_PASSES = 3;

  private static final int IDS_NAMED = 3;

  private final Reconciler reconciler;
  private final Passes passes;
  private final Barrier barrier;
  private final Debts debts;
  private final DeadLetterQueue deadLetters;

  Verification(
      Reconciler reconciler,
      Passes passes,
      Barrier barrier,
      Debts debts,
      DeadLetterQueue deadLetters) {
    this.reconciler = reconciler;
    this.passes = passes;
    this.barrier = barrier;
    this.debts = debts;
    this.deadLetters = deadLetters;
  }

  /**
   * Returns once the generation has caught up and paid its debts, with the objections. Called
   * again, it repeats no pass that has ended. Unless they are most, refused documents are left to
   * the caller to judge.
   */
  public List<String> run(RunningJob job) {
    long generation = job.current().generation();
    while (true) {
      Round round = job.current().memo(Round.class);
      int pass = Math.max(1, round.verificationPass());
      String key = pass == 1 ? "verification" : "reverification";
      Consumer<ObjectNode> show = report -> job.updateResult(result -> result.set(key, report));
      Report report = reconciler.pass(job, true, show);
      show.accept(report.toJson());
      barrier.await(generation, waitingFor -> job.stillWanted());
      if (report.mostlyRefused()) {
        return List.of(refusedRows(generation, report));
      }
      boolean owing = debts.unpaid(generation).isPresent();
      boolean explained = owing || round.verificationOwed();
      if (pass > 1 && report.repaired > 0 && !explained) {
        return List.of(objection(report));
      }
      if ((report.repaired == 0 && !owing) || pass == MOST_PASSES) {
        return List.of();
      }
      job.update(
          () -> {
            job.remember(new Round(pass + 1, owing));
            passes.store(job.current().id(), new PassState());
          });
    }
  }

  /** The pass counts them all, where the queue may have overflowed. */
  private String refusedRows(long generation, Report report) {
    String example =
        deadLetters
            .causes(new DeadLetterFilter(List.of(generation), null, null, null), 0, 1)
            .stream()
            .map(cause -> ", such as id %s: %s".formatted(cause.exampleId(), cause.example()))
            .collect(Collectors.joining());
    return "Most rows were refused: %d of %d%s. %s lists them. Correct the rows, or correct the mapping and apply it."
        .formatted(
            report.deadLettered,
            report.checked,
            Failures.printable(example),
            Cure.LIST_DEAD_LETTERS.of(generation));
  }

  private static String objection(Report report) {
    return ("Verification failed: after a repair, %d documents differed from MySQL again, such as id %s. "
            + "Look for an ingest pipeline or another program that writes to the index, or for changes that bypass the binlog.")
        .formatted(
            report.repaired,
            Failures.printable(
                report.samples.stream()
                    .limit(IDS_NAMED)
                    .map(Report.Sample::id)
                    .collect(Collectors.joining(", "))));
  }
}
