package io.searchsync.reconciler;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Where in the slots drift lay, in a bounded number of stretches.
 *
 * @param stretches ascending, and not overlapping
 */
public record DriftMap(List<Stretch> stretches) {
  public static final int MAX_STRETCHES = 100;
  public static final DriftMap EMPTY = new DriftMap(List.of());

  /** {@code documents} drifted between two slots, both inclusive. */
  public record Stretch(long first, long last, long documents) {}

  /**
   * With these slots added. Neighbours are joined, and past the limit so are the stretches closest
   * to each other.
   */
  public DriftMap plus(List<Long> slots) {
    var all = new ArrayList<>(stretches);
    slots.forEach(slot -> all.add(new Stretch(slot, slot, 1)));
    all.sort(Comparator.comparingLong(Stretch::first));
    List<Stretch> apart = join(all, 1);
    if (apart.size() <= MAX_STRETCHES) {
      return new DriftMap(apart);
    }
    double[] gaps =
        IntStream.range(1, apart.size())
            .mapToDouble(i -> gap(apart.get(i - 1), apart.get(i)))
            .sorted()
            .toArray();
    return new DriftMap(join(apart, gaps[gaps.length - MAX_STRETCHES]));
  }

  private static List<Stretch> join(List<Stretch> sorted, double widestGap) {
    var joined = new ArrayList<Stretch>();
    for (Stretch next : sorted) {
      int end = joined.size() - 1;
      if (end >= 0 && gap(joined.get(end), next) <= widestGap) {
        Stretch last = joined.get(end);
        joined.set(
            end,
            new Stretch(
                last.first(),
                Math.max(last.last(), next.last()),
                last.documents() + next.documents()));
      } else {
        joined.add(next);
      }
    }
    return joined;
  }

  /** A double, since the distance between two longs can overflow. */
  private static double gap(Stretch lower, Stretch upper) {
    return (double) upper.first() - (double) lower.last();
  }
}
