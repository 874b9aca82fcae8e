package io.searchsync.apply;

import io.searchsync.control.Debts;
import io.searchsync.control.Generation;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.SearchException;
import io.searchsync.source.TableLocked;
import org.springframework.stereotype.Component;

/**
 * Generations share their index's topics, so one that is not serving and cannot be written to must
 * not hold the offsets back: its writes are skipped for a debt. A fault that the serving one shares
 * holds them back anyway, and is waited out, since a debt costs a whole pass.
 */
@Component
class Skipping {
  private static final int LONE_FAILURES = 4;

  /** About ten seconds: a lock is often a migration's, and ends by itself. */
  private static final int LONE_FAILURES_ON_LOCK = 10;

  private final Debts debts;
  private final PhysicalIndices physical;

  Skipping(Debts debts, PhysicalIndices physical) {
    this.debts = debts;
    this.physical = physical;
  }

  /**
   * Whether a batch that has just failed is given up, and owed instead.
   *
   * @param mainFailing whether writes to {@code main} are failing too
   */
  boolean skip(
      long generation,
      LaneQueue.Batch batch,
      RuntimeException cause,
      Generation main,
      boolean mainFailing) {
    batch.loneFailures = !mainFailing && answers(main) ? batch.loneFailures + 1 : 0;
    boolean skip =
        batch.loneFailures >= (cause instanceof TableLocked ? LONE_FAILURES_ON_LOCK : LONE_FAILURES)
            || (batch.loneFailures > 0 && debts.skippedWrites(generation).isPresent());
    if (skip) {
      debts.oweForSkippedWrites(generation, cause);
    }
    return skip;
  }

  /** It may have had nothing to write since an outage began. */
  private boolean answers(Generation main) {
    try {
      return physical.inspect(main.physicalName()).isPresent();
    } catch (SearchException e) {
      return false;
    }
  }
}
