package io.searchsync.reconciler;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One id under which the index differs from the source, with no change on its way to mend it.
 *
 * @param expected null if the source has no such document
 * @param copies all that the index holds under the id
 */
public record Drift(String id, Kind kind, @Nullable Expected expected, List<Copy> copies) {
  /** How it differs. */
  public enum Kind {
    /** The index has no copy. */
    MISSING,
    /** The index has copies, and none is right. */
    STALE,
    /**
     * A copy should not exist: its row does not, or it doubles the right one under another routing.
     */
    ORPHANED,
    /** The row cannot become a document, so there is nothing to compare. */
    UNCHECKED
  }

  /** Null for an orphan that was written from outside. */
  public @Nullable Long slot() {
    return expected != null ? Long.valueOf(expected.slot()) : copies.get(0).slot();
  }
}
