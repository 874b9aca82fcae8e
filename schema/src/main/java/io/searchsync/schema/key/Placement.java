package io.searchsync.schema.key;

import org.jspecify.annotations.Nullable;

/**
 * What chooses the shard of one copy of a document.
 *
 * @param value its routing value, or empty if the id does
 */
public record Placement(String value) {
  public static final Placement BY_ID = new Placement("");

  public static Placement of(@Nullable String routing) {
    return routing == null || routing.isEmpty() ? BY_ID : new Placement(routing);
  }

  /** As the cluster takes and shows it. */
  public @Nullable String routing() {
    return value.isEmpty() ? null : value;
  }
}
