package io.searchsync.reconciler;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the source says that a document should be.
 *
 * @param refusal why the row cannot become a document, in which case routing and checksum mean
 *     nothing
 */
public record Expected(
    String id, @Nullable String routing, long slot, int checksum, @Nullable String refusal) {

  /** Whether the copy stands where a comparison of this document's range meets it. */
  boolean hosts(Copy copy) {
    return copy.slot() != null && copy.slot() == slot;
  }

  public boolean matches(Copy copy) {
    return refusal == null
        && hosts(copy)
        && Objects.equals(copy.checksum(), checksum)
        && Objects.equals(copy.routing(), routing);
  }
}
