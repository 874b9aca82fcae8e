package io.searchsync.base;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** What is failing on this instance right now. A holdup that lasts makes indices stalled. */
@Component
public class Holdups {
  /** The scope of a holdup of every generation. */
  public static final long EVERYTHING = 0;

  private static final Logger log = LoggerFactory.getLogger(Holdups.class);

  /** One retry that succeeds is not news. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  /**
   * Longer than any one retry takes. A holdup that nobody repeats belonged to work that has ended.
   */
  private static final Duration FORGOTTEN = Duration.ofSeconds(70);

  /** Of several holdups, the status names the one of the first rank. */
  public enum Rank {
    /** A probe, which names the server at fault. */
    PROBE,
    /** Work that fails, perhaps only because of that server. */
    WORK,
    /** Something that stands still, as it would under any other holdup. */
    SYMPTOM
  }

  /**
   * @param generation a generation's id, or {@link #EVERYTHING}
   * @param rank is absent from the report of an instance of the first release
   */
  public record Holdup(long generation, String activity, String reason, Rank rank) {
    public Holdup {
      rank = Objects.requireNonNullElse(rank, Rank.WORK);
    }
  }

  private record Key(long generation, String activity) {}

  private record Entry(Holdup holdup, long sinceNanos, long lastNanos, boolean logged) {}

  private final Ticker ticker;
  private final Map<Key, Entry> entries = new ConcurrentHashMap<>();

  public Holdups(Ticker ticker) {
    this.ticker = ticker;
  }

  public void report(long generation, String activity, Throwable failure) {
    report(generation, activity, failure, Rank.WORK);
  }

  private void report(long generation, String activity, Throwable failure, Rank rank) {
    if (!(failure instanceof Pause.Stopped || failure instanceof Failures.Postponed)
        && !Thread.currentThread().isInterrupted()) {
      log.debug("{} failed", activity, failure);
      report(new Holdup(generation, activity, Failures.describe(failure), rank));
    }
  }

  public void report(Holdup holdup) {
    entries.compute(
        new Key(holdup.generation(), holdup.activity()),
        (key, old) -> {
          if (old == null) {
            return new Entry(holdup, ticker.nanos(), ticker.nanos(), false);
          }
          boolean lasting = isLasting(old);
          if (lasting && !old.logged()) {
            log.warn(
                "Held up in {}{}, and retrying: {}",
                key.activity(),
                scope(key.generation()),
                holdup.reason());
          }
          return new Entry(holdup, old.sinceNanos(), ticker.nanos(), lasting);
        });
  }

  public void clear(long generation, String activity) {
    Entry old = entries.isEmpty() ? null : entries.remove(new Key(generation, activity));
    if (old != null && old.logged()) {
      log.info("Resumed {}{}", activity, scope(generation));
    }
  }

  /** A step whose failure holds up everything until it next succeeds. */
  public Loop.Step reporting(String activity, Loop.Step step) {
    return reporting(activity, Rank.WORK, step);
  }

  public Loop.Step reporting(String activity, Rank rank, Loop.Step step) {
    return () -> {
      try {
        step.run();
        clear(EVERYTHING, activity);
      } catch (Exception e) {
        report(EVERYTHING, activity, e, rank);
      }
    };
  }

  /** Oldest first, since the first thing to fail is the likeliest cause. */
  public List<Holdup> lasting() {
    entries.values().removeIf(entry -> ticker.since(entry.lastNanos()).compareTo(FORGOTTEN) > 0);
    return entries.values().stream()
        .filter(this::isLasting)
        .sorted(Comparator.comparingLong(Entry::sinceNanos))
        .map(Entry::holdup)
        .toList();
  }

  private boolean isLasting(Entry entry) {
    return ticker.since(entry.sinceNanos()).compareTo(GRACE) >= 0;
  }

  private static String scope(long generation) {
    return generation == EVERYTHING ? "" : " of generation " + generation;
  }
}
