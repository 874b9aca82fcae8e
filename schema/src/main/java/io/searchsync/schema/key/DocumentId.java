package io.searchsync.schema.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

/** A document's {@code _id}. */
public record DocumentId(String text) {
  /** The longest that the index accepts, in UTF-8 bytes. */
  public static final int MAX_BYTES = 512;

  public boolean isIndexable() {
    return !text.isEmpty()
        && (text.length() <= MAX_BYTES / 3 || text.getBytes(UTF_8).length <= MAX_BYTES);
  }

  @Override
  public String toString() {
    return text;
  }

  // Written out, since a record's own are slow until the optimising compiler has seen them.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof DocumentId id && text.equals(id.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }
}
