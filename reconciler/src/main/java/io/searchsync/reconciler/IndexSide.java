package io.searchsync.reconciler;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The side that is checked. Reads may lag behind writes until changes are {@linkplain
 * LiveChanges.Mark#settle settled}. A read that is not complete must throw.
 */
public interface IndexSide {
  /**
   * @param rest what is left of the sweep, or null if this page ends it
   */
  record Page(List<Copy> copies, @Nullable Sweep rest) {}

  /**
   * Sums checksums, for each of the ascending, adjoining ranges.
   *
   * @param ids only the copies of these ids, or null for all
   */
  List<Digest> checksums(List<SlotRange> ranges, @Nullable Collection<String> ids);

  /** Sums slots, for each of the ascending, adjoining ranges. */
  List<Digest> slots(List<SlotRange> ranges);

  /** Every copy of these ids, whatever its slot and routing. Ids with none are left out. */
  Map<String, List<Copy>> copies(Collection<String> ids);

  /**
   * The next page, of bounded size. A copy that is not written meanwhile is on exactly one page.
   */
  Page list(Sweep sweep);
}
