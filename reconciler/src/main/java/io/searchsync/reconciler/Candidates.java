package io.searchsync.reconciler;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What comparisons have left to look into. None of it is drift yet, since live changes cause the
 * same differences.
 *
 * @param suspects ids of the source whose document was absent or different
 * @param ranges slots that hold more than the source's ids account for
 * @param unslotted whether to look at the copies with no slot
 */
public record Candidates(List<String> suspects, List<SlotRange> ranges, boolean unslotted) {
  public static final Candidates NONE = new Candidates(List.of(), List.of(), false);

  /** Every write from outside loses the slot, so each pass checks this candidate once. */
  public static final Candidates UNSLOTTED = new Candidates(List.of(), List.of(), true);

  public Candidates plus(Candidates other) {
    return new Candidates(
        Stream.concat(suspects.stream(), other.suspects.stream()).toList(),
        Stream.concat(ranges.stream(), other.ranges.stream()).toList(),
        unslotted || other.unslotted);
  }

  /**
   * The same candidates in parts that each make one sweep at most; no part if there are no
   * candidates.
   */
  public List<Candidates> split(int maxSuspects) {
    var parts = new ArrayList<Candidates>();
    for (int n = 0;
        n * maxSuspects < suspects.size()
            || n * Sweep.MAX_RANGES < ranges.size()
            || (n == 0 && unslotted);
        n++) {
      parts.add(
          new Candidates(
              part(suspects, n, maxSuspects),
              part(ranges, n, Sweep.MAX_RANGES),
              n == 0 && unslotted));
    }
    return parts;
  }

  public @Nullable Sweep sweep() {
    return ranges.isEmpty() && !unslotted ? null : new Sweep(ranges, unslotted, 0);
  }

  private static <T> List<T> part(List<T> all, int n, int size) {
    return all.subList(Math.min(n * size, all.size()), Math.min((n + 1) * size, all.size()));
  }
}
