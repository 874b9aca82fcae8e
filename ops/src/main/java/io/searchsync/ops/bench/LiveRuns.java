package io.searchsync.ops.bench;

import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.Names;
import java.util.List;

/** The workloads that write to the catalogue while a contender is running. */
record LiveRuns(Rig rig, Updates updates, Shape shape) {
  private static final int RENAMES = 3;
  private static final int COUNTER_STATEMENTS_PER_SECOND = 100;
  private static final int COUNTER_ROWS = 50;
  private static final List<String> METRICS =
      List.of(
          "changes_seen",
          "changes_dropped",
          "events_published",
          "events_merged",
          "documents_written");

  /** Returns the p99. */
  double latency(Contender contender) {
    LatencyRun.Result result = undisturbed(contender);
    report(Workload.LATENCY, contender, result);
    return result.p99();
  }

  void reindex(Searchsync searchsync, double undisturbedP99) {
    add(Workload.REINDEX, Measure.UNDISTURBED_P99, undisturbedP99);
    Runnable reindex =
        () -> searchsync.admin().awaitSuccess(searchsync.admin().reindex(searchsync.index()));
    var result =
        during(
            searchsync,
            () -> add(Workload.REINDEX, "s until the alias has moved", Stopwatch.time(reindex)));
    report(Workload.REINDEX, searchsync, result);
  }

  /** Renames several brands, one after another, as one gives too few samples for a p99. */
  void fanOut(Searchsync searchsync) {
    add(Workload.FAN_OUT, Measure.UNDISTURBED_P99, undisturbed(searchsync).p99());
    Runnable renames =
        () -> {
          for (int brand = 1; brand <= RENAMES; brand++) {
            updates
                .catalogue()
                .database()
                .execute("UPDATE brands SET name = ? WHERE id = ?", Names.unique("brand"), brand);
            add(
                Workload.FAN_OUT,
                "s until a brand's goods are searchable",
                Stopwatch.time(searchsync::sync));
          }
        };
    report(Workload.FAN_OUT, searchsync, during(searchsync, renames));
  }

  void counters(Searchsync searchsync) {
    int statements = rig.options().seconds * COUNTER_STATEMENTS_PER_SECOND;
    Runnable sell =
        () ->
            updates.inSessions(
                COUNTER_STATEMENTS_PER_SECOND,
                n -> n < statements,
                (sql, n) ->
                    sql.execute(
                        Updates.statement("sales = sales + 1", updates.pick(COUNTER_ROWS, 1))));
    count(
        Workload.COUNTERS,
        searchsync,
        () ->
            add(Workload.COUNTERS, "updates/s", statements * COUNTER_ROWS / Stopwatch.time(sell)));
  }

  void unindexed(Searchsync searchsync) {
    String note = "stock_note = '" + Names.unique("note") + "'";
    count(
        Workload.UNINDEXED,
        searchsync,
        () ->
            updates.inSessions(
                Double.POSITIVE_INFINITY,
                n -> n < 100,
                (sql, n) -> sql.execute(Updates.statement(note, updates.pick(100, 0)))));
  }

  /** Reports what the updates cost, by the search server's count and by the service's metrics. */
  private void count(Workload workload, Searchsync searchsync, Runnable work) {
    double[] before = metrics(searchsync);
    var watch = new WriteWatch(rig.search(), searchsync.index());
    try (watch) {
      work.run();
      searchsync.sync();
    }
    add(workload, "index writes", (double) watch.writes());
    double[] after = metrics(searchsync);
    for (int i = 0; i < after.length; i++) {
      add(workload, METRICS.get(i).replace('_', ' '), after[i] - before[i]);
    }
    rig.check(workload, searchsync, updates.catalogue(), shape);
  }

  private static double[] metrics(Searchsync searchsync) {
    return METRICS.stream()
        .mapToDouble(
            name -> searchsync.admin().metric("searchsync_" + name + "_total", searchsync.index()))
        .toArray();
  }

  private LatencyRun.Result undisturbed(Contender contender) {
    rig.awaitMerges();
    var third = rig.options().duration().dividedBy(3);
    during(contender, () -> Await.pause(third));
    return during(contender, () -> Await.pause(third.multipliedBy(2)));
  }

  private LatencyRun.Result during(Contender contender, Runnable work) {
    return LatencyRun.during(rig.search(), contender.index(), updates, work);
  }

  private void report(Workload workload, Contender contender, LatencyRun.Result result) {
    rig.report().add(workload, contender.name(), Measure.P50, result.p50());
    rig.report().add(workload, contender.name(), Measure.P99, result.p99());
    rig.report().add(workload, contender.name(), "updates/s", result.rate());
    try (var watch = new WriteWatch(rig.search(), contender.index())) {
      // One more write, after which the watch can tell that a peer has gone quiet.
      updates.catalogue().database().execute(Updates.statement("price = price + 0.01", 1));
      contender.awaitCaughtUp(watch);
    }
    rig.check(workload, contender, updates.catalogue(), shape);
  }

  private void add(Workload workload, String measure, double value) {
    rig.report().add(workload, Searchsync.NAME, measure, value);
  }
}
