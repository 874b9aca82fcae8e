package io.searchsync.reconciler;

import java.util.List;

/**
 * A part of the index to list, because it may hold strays: copies that no row of the source leads
 * to.
 *
 * @param unslotted whether the copies with no slot belong to it too
 * @param position where the listing goes on, in the index side's own terms; 0 at first
 */
public record Sweep(List<SlotRange> ranges, boolean unslotted, long position) {
  /** Keeps a sweep within what one query may ask. */
  public static final int MAX_RANGES = 500;

  public Sweep from(long position) {
    return new Sweep(ranges, unslotted, position);
  }
}
