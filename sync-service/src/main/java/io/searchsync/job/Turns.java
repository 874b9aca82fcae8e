package io.searchsync.job;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Comparator;

/**
 * Shares this instance's task workers among parties by time, so that many short tasks get as much
 * of it as one long one. Not thread-safe.
 */
final class Turns<P> {
  /** A party goes to the back of the round once it has worked this long. */
  static final Duration LENGTH = Duration.ofSeconds(1);

  private static final class Account {
    int working;
    Duration used = Duration.ZERO;
    long lastTurn;
  }

  private final Cache<P, Account> accounts =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofHours(1)).executor(Runnable::run).build();
  private long turns;

  /** Whoever has the fewest workers comes first, and then whoever has waited longest. */
  Comparator<P> order() {
    return Comparator.<P>comparingInt(party -> account(party).working)
        .thenComparingLong(party -> account(party).lastTurn);
  }

  void begin(P party) {
    account(party).working++;
  }

  void end(P party, Duration worked) {
    Account account = account(party);
    account.working--;
    account.used = account.used.plus(worked);
    if (account.used.compareTo(LENGTH) >= 0) {
      account.used = Duration.ZERO;
      account.lastTurn = ++turns;
    }
  }

  private Account account(P party) {
    return accounts.get(party, unused -> new Account());
  }
}
