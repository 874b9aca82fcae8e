package io.searchsync.status;

import io.searchsync.base.Chore;
import io.searchsync.base.Failures;
import io.searchsync.base.Holdups;
import io.searchsync.base.Ticker;
import io.searchsync.config.MysqlLogin;
import io.searchsync.config.Settings;
import io.searchsync.control.Debts;
import io.searchsync.control.UsedTables;
import io.searchsync.source.Replication;
import io.searchsync.source.ScanReplica;
import io.searchsync.source.ServerStatus;
import io.searchsync.source.Upstream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Keeps a view of the source, and stalls what it is missing changes for as a replica. */
@Component
class SourceWatch implements Chore {
  private static final String FILTERS = "checking the replica's filters";

  private record Look(Replication replication, long nanos) {}

  private final Upstream upstream;
  private final ScanReplica replica;
  private final UsedTables tables;
  private final Debts debts;
  private final Holdups holdups;
  private final Ticker ticker;
  private final MysqlLogin login;

  /** By generation, the filter that touched its tables at the last look. */
  private volatile Map<Long, String> filtered = Map.of();

  /** Up to when the source was last known to have its primary's changes. */
  private long caughtUpNanos;

  /** The look whose received changes the source has not been seen to apply. */
  private @Nullable Look awaited;

  private volatile ServerStatus source;

  SourceWatch(
      Upstream upstream,
      ScanReplica replica,
      UsedTables tables,
      Debts debts,
      Holdups holdups,
      Ticker ticker,
      Settings settings) {
    this.upstream = upstream;
    this.replica = replica;
    this.tables = tables;
    this.debts = debts;
    this.holdups = holdups;
    this.ticker = ticker;
    login = settings.mysql().login();
    caughtUpNanos = ticker.nanos();
    source = new ServerStatus(ServerStatus.Role.SOURCE, login.address(), null, false, 0, null);
  }

  @Override
  public String activity() {
    return "watching replication";
  }

  @Override
  public Duration rest() {
    return Duration.ofSeconds(2);
  }

  @Override
  public boolean onEveryInstance() {
    return true;
  }

  @Override
  public void run() {
    Upstream.Standing standing = upstream.standing();
    Replication replication = standing.replication();
    String stopped = upstream.whyStopped(standing).orElse(null);
    long now = ticker.nanos();
    if (stopped == null) { // A stopped replica does not say how far behind it is.
      caughtUpNanos = now - (replication == null ? 0 : lagNanos(replication, now));
    }
    source =
        new ServerStatus(
            ServerStatus.Role.SOURCE,
            login.address(),
            standing.server(),
            replication != null,
            TimeUnit.NANOSECONDS.toMillis(now - caughtUpNanos),
            stopped);
    checkFilters(replication);
  }

  /**
   * A replica's own count can stay 0 while it sits on changes, as MySQL 5.7's does under a delay.
   */
  private long lagNanos(Replication replication, long now) {
    if (awaited == null || upstream.hasApplied(awaited.replication())) {
      awaited = new Look(replication, now);
    }
    return Math.max(now - awaited.nanos(), TimeUnit.MILLISECONDS.toNanos(replication.lagMillis()));
  }

  private void checkFilters(@Nullable Replication replication) {
    var now = new HashMap<Long, String>();
    if (replication != null) {
      for (UsedTables.Entry used : tables.all()) {
        for (String problem : replication.filterProblems(login, List.of(used.table()))) {
          holdups.report(
              new Holdups.Holdup(used.generation(), FILTERS, problem, Holdups.Rank.PROBE));
          now.put(used.generation(), problem);
        }
      }
    }
    for (long generation : filtered.keySet()) {
      if (!now.containsKey(generation)) {
        debts.owe(generation, "a replica's filter kept changes from one of its tables");
        holdups.clear(generation, FILTERS);
      }
    }
    filtered = now;
  }

  /** Throws while changes to the generation's tables are kept from the source. */
  void requireUnfiltered(long generation) {
    String problem = filtered.get(generation);
    if (problem != null) {
      throw new Failures.Explained(problem);
    }
  }

  ServerStatus source() {
    return source;
  }

  /** Why loads and passes cannot go on. */
  Optional<String> scansPaused() {
    return replica.standing().map(ServerStatus::problem);
  }

  List<ServerStatus> servers() {
    return Stream.concat(Stream.of(source), replica.standing().stream()).toList();
  }
}
