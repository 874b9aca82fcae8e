package io.searchsync.index;

import io.searchsync.apply.Barrier;
import io.searchsync.base.Cure;
import io.searchsync.base.Failures;
import io.searchsync.control.DeadLetterQueue;
import io.searchsync.control.Debts;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.job.RunningJob;
import io.searchsync.schema.definition.Check;
import io.searchsync.search.SearchException;
import io.searchsync.search.Searches;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Finds the reasons why a generation that has caught up should not get the alias. */
@Component
class Objections {
  private static final int IDS_NAMED = 3;

  private final Indices indices;
  private final Searches searches;
  private final DeadLetterQueue deadLetters;
  private final Barrier barrier;
  private final Debts debts;
  private final Losses losses;

  Objections(
      Indices indices,
      DeadLetterQueue deadLetters,
      Barrier barrier,
      Debts debts,
      Losses losses,
      Searches searches) {
    this.searches = searches;
    this.indices = indices;
    this.deadLetters = deadLetters;
    this.barrier = barrier;
    this.debts = debts;
    this.losses = losses;
  }

  /** Of changes that it skipped. Other debts come from MySQL, and are no reason to stay. */
  List<String> ofSkippedWrites(Generation target) {
    return debts.skippedWrites(target.id()).map("It lacks changes, since %s."::formatted).stream()
        .toList();
  }

  /** Of a generation that lacks most of what searches find now. */
  List<String> ofLosses(RunningJob job, Generation target) {
    return losses.overHalf(job, target).stream()
        .map(
            loss ->
                "Searches would lose %d of the %d documents that they find now. Look at the definition's `table` and `where`."
                    .formatted(loss.lost(), loss.serving()))
        .toList();
  }

  /** Of the definition's checks. */
  List<String> ofChecks(Generation target) {
    var objections = new ArrayList<String>();
    int number = 0;
    for (Check check : target.definition().checks()) {
      number++;
      try {
        long hits = searches.hits(target.physicalName(), check.query());
        if (hits < check.minHits()) {
          objections.add(
              "Check %d, %s, found %d documents and needs %d."
                  .formatted(number, check.query(), hits, check.minHits()));
        }
      } catch (SearchException e) {
        if (e.status() != 400) {
          throw e;
        }
        objections.add(
            "Check %d, %s, is no valid search. %s."
                .formatted(number, check.query(), e.getMessage()));
      }
    }
    return objections;
  }

  /**
   * Of documents that searches would lose. With nothing behind the name there are none, so a first
   * load goes live with its dead letters.
   */
  List<String> ofDeadLetters(RunningJob job, Generation target, Foreign replaced) {
    Optional<Generation> serving =
        indices.refresh().find(target.index()).flatMap(index -> index.in(Generation.State.SERVING));
    if (serving.isEmpty() && !replaced.any()) {
      return List.of();
    }
    long other = serving.map(Generation::id).orElse(0L);
    DeadLetterQueue.Surplus surplus = deadLetters.surplus(target.id(), other, null, IDS_NAMED);
    if (surplus.count() > 0) {
      // A row that both refuse reaches one of them first.
      barrier.await(target.id(), waitingFor -> job.stillWanted());
      surplus = deadLetters.surplus(target.id(), other, surplus.asOf(), IDS_NAMED);
    }
    String listed = Cure.LIST_DEAD_LETTERS.of(target.id()) + " lists them.";
    if (indices.generation(target.id()).filter(Generation::deadLettersOverflowed).isPresent()) {
      return List.of("It has more dead letters than the queue holds. " + listed);
    }
    return surplus.count() == 0
        ? List.of()
        : List.of(
            "It has dead letters that the index now serving does not have: %d, such as id %s. %s"
                .formatted(
                    surplus.count(), Failures.printable(String.join(", ", surplus.ids())), listed));
  }
}
