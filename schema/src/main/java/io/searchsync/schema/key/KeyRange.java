package io.searchsync.schema.key;

import org.jspecify.annotations.Nullable;

/**
 * Ids in the primary key's own order: above {@code after}, up to and with {@code upTo}. Null is
 * unbounded.
 */
public record KeyRange(@Nullable String after, @Nullable String upTo) {
  public static final KeyRange ALL = new KeyRange(null, null);
}
