package io.searchsync.schema.key;

import org.jspecify.annotations.Nullable;

/**
 * Keys in the table's own order: above {@code after}, up to and with {@code upTo}. Null is
 * unbounded.
 */
public record KeyRange(@Nullable RowKey after, @Nullable RowKey upTo) {
  public static final KeyRange ALL = new KeyRange(null, null);

  /**
   * What a page leaves of this range, or null if nothing.
   *
   * @param last the page's last key, or null if it has met the range's end
   */
  public @Nullable KeyRange rest(@Nullable RowKey last) {
    return last == null || last.equals(upTo) ? null : new KeyRange(last, upTo);
  }
}
