package io.searchsync.index;

import io.searchsync.apply.Barrier;
import io.searchsync.base.Pause;
import io.searchsync.control.Debts;
import io.searchsync.control.Generation;
import io.searchsync.control.GenerationGone;
import io.searchsync.control.Indices;
import io.searchsync.job.RunningJob;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.SearchException;
import io.searchsync.search.Searches;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Measures how many of the documents that searches find now a switch would take from them. */
@Component
class Losses {
  /**
   * @param lost exact up to {@link #SAMPLE} serving documents, and an estimate beyond
   */
  record Loss(long serving, long lost) {
    boolean overHalf() {
      return 2 * lost > serving;
    }
  }

  private static final class OutOfPatience extends RuntimeException {}

  private static final int SAMPLE = 1000;

  /** An index that is missing, closed, blocked or without shards has no searches to lose. */
  private static final Set<String> UNSEARCHABLE =
      Set.of(
          "index_not_found_exception",
          "index_closed_exception",
          "cluster_block_exception",
          "search_phase_execution_exception",
          "no_shard_available_action_exception");

  /** A serving generation that is stalled never catches up, and is often why it is replaced. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Indices indices;
  private final Searches searches;
  private final PhysicalIndices physical;
  private final Barrier barrier;
  private final Debts debts;

  Losses(
      Indices indices, PhysicalIndices physical, Barrier barrier, Debts debts, Searches searches) {
    this.searches = searches;
    this.indices = indices;
    this.physical = physical;
    this.barrier = barrier;
    this.debts = debts;
  }

  /** Empty unless over half would go. The target must have caught up. */
  Optional<Loss> overHalf(RunningJob job, Generation target) {
    Generation serving =
        indices
            .refresh()
            .find(target.index())
            .flatMap(index -> index.in(Generation.State.SERVING))
            .orElse(null);
    Loss loss = measure(target, serving);
    if (loss.overHalf() && serving != null) {
      // Rows that were deleted in MySQL are no loss, and may have left the target first.
      catchUp(job, serving);
      loss = measure(target, serving);
    }
    return Optional.of(loss).filter(Loss::overHalf);
  }

  /**
   * @param serving null if the name leads nowhere, or to another tool's index
   */
  private Loss measure(Generation target, @Nullable Generation serving) {
    long coming = physical.count(target.physicalName());
    String now = serving == null ? target.index() : serving.physicalName();
    try {
      long count = physical.count(now);
      // An inverted `where` keeps the count, and yet loses every document.
      long byIds =
          serving != null && serving.definition().hasSameIds(target.definition())
              ? Math.round(count * shareMissing(serving, target))
              : 0;
      return new Loss(count, Math.max(count - coming, byIds));
    } catch (SearchException e) {
      if (e.status() == 429 || !UNSEARCHABLE.contains(e.type())) {
        throw e;
      }
      return new Loss(0, 0);
    }
  }

  private double shareMissing(Generation serving, Generation target) {
    int window =
        PhysicalIndices.settings(serving.definition())
            .path("index.max_result_window")
            .asInt(SAMPLE);
    List<String> ids = searches.randomIds(serving.physicalName(), Math.min(SAMPLE, window));
    if (ids.isEmpty()) {
      return 0;
    }
    long kept = searches.countOf(target.physicalName(), ids);
    return 1 - (double) kept / ids.size();
  }

  private void catchUp(RunningJob job, Generation serving) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Consumer<String> waiting =
        what -> {
          job.stillWanted();
          if (System.nanoTime() - deadline > 0) {
            throw new OutOfPatience();
          }
        };
    try {
      barrier.await(serving.id(), waiting);
      while (debts.unpaid(serving.id()).isPresent()) {
        waiting.accept("a reconcile");
        Pause.millis(100);
      }
    } catch (OutOfPatience | GenerationGone | SearchException e) {
      // It is measured as it is.
    }
  }
}
