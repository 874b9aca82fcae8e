package io.searchsync.schema.key;

import static java.nio.charset.StandardCharsets.UTF_8;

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
}
