package io.searchsync.reconciler;

import java.util.List;

/**
 * Slots from {@code from}, inclusive, to {@code to}, exclusive. {@link Long#MIN_VALUE} and {@link
 * Long#MAX_VALUE} stand for no bound.
 */
public record SlotRange(long from, long to) {
  public static final SlotRange ALL = new SlotRange(Long.MIN_VALUE, Long.MAX_VALUE);

  public SlotRange {
    if (from > to) {
      throw new IllegalArgumentException(
          "The range from %d to %d runs backwards.".formatted(from, to));
    }
  }

  /** Adds this range to an ascending list, as part of the last one if they touch. */
  void appendTo(List<SlotRange> ranges) {
    int last = ranges.size() - 1;
    if (last >= 0 && ranges.get(last).to == from) {
      ranges.set(last, new SlotRange(ranges.get(last).from, to));
    } else {
      ranges.add(this);
    }
  }
}
