package io.searchsync.repair;

import io.searchsync.control.UsedTables;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What rounds of a pass have kept finding since a moment, while tables may be filling. Rows that
 * arrive show as less drift or more, or else only in their tables' sizes.
 *
 * @param figures each kind of drift, and each table's rows
 */
record Steadiness(List<UsedTables.Filling> tables, List<Long> figures, long sinceMillis) {
  /** The application, too, adds rows, and some of them get an orphan's id. */
  private static final int PERCENT_IGNORED = 1;

  /** This, if the later round found much the same, and otherwise that round. */
  Steadiness then(Steadiness later) {
    return tables.equals(later.tables)
            && IntStream.range(0, figures.size())
                .allMatch(i -> near(figures.get(i), later.figures.get(i)))
        ? this
        : later;
  }

  private static boolean near(long before, long now) {
    return 100 * Math.abs(now - before) <= PERCENT_IGNORED * before;
  }
}
