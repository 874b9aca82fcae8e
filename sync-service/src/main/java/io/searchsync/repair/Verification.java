package io.searchsync.repair;

import io.searchsync.control.Passes;
import io.searchsync.control.Debts;
import io.searchsync.control.DeadLetterQueue;
import io.searchsync.control.DeadLetterFilter;
import io.searchsync.job.RunningJob;
import io.searchsync.apply.Barrier;
import io.searchsync.base.Failures;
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
  private static final String PASS = "verificationPass";
  private static final String OWED = "verificationOwed";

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
      ObjectNode memo = job.current().memo();
      int pass = memo.path(PASS).asInt(1);
      String key = pass == 1 ? "verification" : "reverification";
      Consumer<ObjectNode> show = report -> job.updateResult(result -> result.set(key, report));
      Report report = reconciler.pass(job, true, show);
      show.accept(report.toJson());
      barrier.await(generation, waitingFor -> job.stillWanted());
      if (report.mostlyRefused()) {
        return List.of(refusedRows(generation, report));
      }
      boolean owing = debts.unpaid(generation).isPresent();
      boolean explained = owing || memo.path(OWED).asBoolean(false);
      if (pass > 1 && report.repaired > 0 && !explained) {
        return List.of(objection(report));
      }
      if ((report.repaired == 0 && !owing) || pass == MOST_PASSES) {
        return List.of();
      }
      job.update(
          next -> {
            next.put(PASS, pass + 1).put(OWED, owing);
            passes.store(job.current().id(), new PassState());
          });
    }
  }

  /** The pass counts them all, where the queue may have overflowed. */
  private String refusedRows(long generation, Report report) {
    String example =
        deadLetters.causes(new DeadLetterFilter(List.of(generation), null, null, null), 0, 1).stream()
            .map(cause -> ", such as id %s: %s".formatted(cause.exampleId(), cause.example()))
            .collect(Collectors.joining());
    return "Most rows were refused: %d of %d%s. GET /api/dead-letters?generation=%d lists them. Correct the rows, or correct the mapping and apply it."
        .formatted(report.deadLettered, report.checked, Failures.printable(example), generation);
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
