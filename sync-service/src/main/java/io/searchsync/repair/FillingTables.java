package io.searchsync.repair;

import io.searchsync.base.Pause;
import io.searchsync.config.Settings;
import io.searchsync.control.Debts;
import io.searchsync.control.UsedTables;
import io.searchsync.source.Pools;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * Holds a pass back while a table that was created anew is filling. Until then the index is nearer
 * to the truth than MySQL is, so the pass only compares, in rounds, until its findings stand still.
 */
@Component
class FillingTables {
  /** Some tools create every table before they fill the first. */
  private static final int TIMES_LONGER_IF_EMPTY = 3;

  private static final long POLL_MILLIS = 200;

  private final UsedTables tables;
  private final Pools pools;
  private final long settleMillis;
  private final Debts debts;

  FillingTables(UsedTables tables, Pools pools, Settings settings, Debts debts) {
    this.debts = debts;
    this.tables = tables;
    this.pools = pools;
    settleMillis = settings.reconcile().settleTime().toMillis();
  }

  boolean any(long generation) {
    return !tables.filling(generation).isEmpty();
  }

  /** Called as a round ends. Says whether there must be another, once it is time for it. */
  boolean awaitNextRound(long generation, PassState round, Runnable stillWanted) {
    List<UsedTables.Filling> filling = tables.filling(generation);
    if (filling.isEmpty()) {
      return round.heldBack;
    }
    List<Long> rows = filling.stream().map(this::rows).toList();
    Report report = round.report;
    long now = System.currentTimeMillis();
    var found =
        new Steadiness(
            filling,
            Stream.concat(Stream.of(report.missing, report.stale, report.orphaned), rows.stream())
                .toList(),
            now);
    Steadiness steady = round.steady == null ? found : round.steady.then(found);
    round.steady = steady;
    long needed = settleMillis * (rows.contains(0L) ? TIMES_LONGER_IF_EMPTY : 1);
    if (round.beganMillis - steady.sinceMillis() >= needed) {
      for (int i = 0; i < filling.size(); i++) {
        tables.settled(generation, filling.get(i), rows.get(i));
      }
      return round.heldBack;
    }
    debts.owe(generation, filling.get(0).reason()); // The next round pays it, if that is the last.
    // MySQL is busy with the restore, and gets as long a rest as the round took.
    long until = now + Math.min(settleMillis, Math.max(settleMillis / 4, now - round.beganMillis));
    while (System.currentTimeMillis() < until) {
      stillWanted.run();
      Pause.millis(POLL_MILLIS);
    }
    return true;
  }

  private long rows(UsedTables.Filling table) {
    return pools.snapshot(
        connection -> {
          try (Statement statement = connection.createStatement();
              ResultSet count =
                  statement.executeQuery("SELECT COUNT(*) FROM " + table.table().quoted())) {
            count.next();
            return count.getLong(1);
          }
        });
  }
}
