package io.searchsync.base;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** What is failing on this instance right now. A holdup that lasts makes indices stalled. */
@Component
public class Holdups {
  /** The scope of a holdup that holds up every generation. */
  public static final long EVERYTHING = 0;

  private static final Logger log = LoggerFactory.getLogger(Holdups.class);

  /** One retry that succeeds is not news. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  /**
   * Longer than any one retry takes. A holdup that nobody repeats belonged to work that has ended.
   */
  private static final Duration FORGOTTEN = Duration.ofSeconds(70);

  /**
   * @param generation a generation's id, or {@link #EVERYTHING}
   */
  public record Holdup(long generation, String activity, String reason) {}

  private record Key(long generation, String activity) {}

  private record Entry(String reason, long sinceNanos, long lastNanos, boolean logged) {
    boolean lasting() {
      return System.nanoTime() - sinceNanos >= GRACE.toNanos();
    }
  }

  private final Map<Key, Entry> entries = new ConcurrentHashMap<>();

  public void report(long generation, String activity, Throwable failure) {
    if (!(failure instanceof Pause.Stopped || failure instanceof Failures.Postponed)
        && !Thread.currentThread().isInterrupted()) {
      log.debug("{} failed", activity, failure);
      report(generation, activity, Failures.describe(failure));
    }
  }

  public void report(long generation, String activity, String reason) {
    entries.compute(
        new Key(generation, activity),
        (key, old) -> {
          if (old == null) {
            return new Entry(reason, System.nanoTime(), System.nanoTime(), false);
          }
          if (old.lasting() && !old.logged()) {
            log.warn("Held up in {}{}, and retrying: {}", activity, scope(generation), reason);
          }
          return new Entry(reason, old.sinceNanos(), System.nanoTime(), old.lasting());
        });
  }

  public void clear(long generation, String activity) {
    Entry old = entries.isEmpty() ? null : entries.remove(new Key(generation, activity));
    if (old != null && old.logged()) {
      log.info("Resumed {}{}", activity, scope(generation));
    }
  }

  /** A step whose failure is a holdup for everything until it next succeeds. */
  public Loop.Step reporting(String activity, Loop.Step step) {
    return () -> {
      try {
        step.run();
        clear(EVERYTHING, activity);
      } catch (Exception e) {
        report(EVERYTHING, activity, e);
      }
    };
  }

  /** Oldest first, since the first thing to fail is the likeliest cause. */
  public List<Holdup> lasting() {
    entries.values().removeIf(entry -> System.nanoTime() - entry.lastNanos() > FORGOTTEN.toNanos());
    return entries.entrySet().stream()
        .filter(entry -> entry.getValue().lasting())
        .sorted(Comparator.comparingLong(entry -> entry.getValue().sinceNanos()))
        .map(
            entry ->
                new Holdup(
                    entry.getKey().generation(),
                    entry.getKey().activity(),
                    entry.getValue().reason()))
        .toList();
  }

  private static String scope(long generation) {
    return generation == EVERYTHING ? "" : " of generation " + generation;
  }
}
