package io.searchsync.reconcile;

import io.searchsync.control.UsedTables;
import java.util.List;

/**
 * What rounds of a pass have kept finding since a moment, while tables may be filling. Rows that
 * arrive show as less drift or more, whether or not they are logged. Live changes do not.
 */
record Steadiness(
    List<UsedTables.Filling> tables, long missing, long stale, long orphaned, long sinceMillis) {
  /** The application, too, gives a row to an orphan now and then, by using its id again. */
  private static final int PERCENT_IGNORED = 1;

  /** This, if the later round found much the same, and otherwise that round. */
  Steadiness then(Steadiness later) {
    return tables.equals(later.tables)
            && near(missing, later.missing)
            && near(stale, later.stale)
            && near(orphaned, later.orphaned)
        ? this
        : later;
  }

  private static boolean near(long before, long now) {
    return 100 * Math.abs(now - before) <= PERCENT_IGNORED * before;
  }
}
