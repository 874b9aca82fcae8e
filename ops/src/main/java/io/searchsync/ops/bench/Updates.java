package io.searchsync.ops.bench;

import io.searchsync.ops.driver.Daemons;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.SqlSession;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The application that writes to the catalogue. */
record Updates(Catalogue catalogue, SplittableRandom random) {
  private static final int HOT_GOODS = 1000;
  private static final int BACKLOG_TRANSACTION = 100;
  private static final int SESSIONS = 4;

  /** Writes half as many updates as there are goods, and returns the id of each. */
  int[] backlog(double hotShare) {
    int transactions = catalogue.size() / 2 / BACKLOG_TRANSACTION;
    int[][] ids = new int[transactions][];
    Arrays.setAll(ids, i -> pick(BACKLOG_TRANSACTION, hotShare));
    inSessions(
        Double.POSITIVE_INFINITY,
        n -> n < transactions,
        (sql, n) -> sql.execute(statement("price = price + 0.01, sales = sales + 1", ids[n])));
    return Arrays.stream(ids).flatMapToInt(Arrays::stream).toArray();
  }

  /** Distinct ids, of which about that share are among the thousand hot goods. */
  synchronized int[] pick(int count, double hotShare) {
    int spacing = catalogue.size() / HOT_GOODS;
    return IntStream.generate(
            () ->
                1
                    + (random.nextDouble() < hotShare
                        ? random.nextInt(HOT_GOODS) * spacing
                        : random.nextInt(catalogue.size())))
        .distinct()
        .limit(count)
        .toArray();
  }

  static String statement(String assignment, int... ids) {
    return Arrays.stream(ids)
        .mapToObj(String::valueOf)
        .collect(Collectors.joining(",", "UPDATE goods SET " + assignment + " WHERE id IN (", ")"));
  }

  /**
   * Runs steps 0, 1, 2 and so on while the condition holds, each at its own time on the schedule or
   * as soon after it as MySQL allows. Several sessions share the steps, and so share log flushes.
   */
  void inSessions(double perSecond, IntPredicate more, ObjIntConsumer<SqlSession> step) {
    double start = Stopwatch.now();
    IntStream.range(0, SESSIONS)
        .mapToObj(
            session ->
                Daemons.run(
                    () -> {
                      try (SqlSession sql = catalogue.database().newSession()) {
                        for (int n = session; more.test(n); n += SESSIONS) {
                          LockSupport.parkNanos(
                              (long) ((start + n / perSecond - Stopwatch.now()) * 1e9));
                          step.accept(sql, n);
                        }
                      }
                    }))
        .toList()
        .forEach(Await::result);
  }
}
