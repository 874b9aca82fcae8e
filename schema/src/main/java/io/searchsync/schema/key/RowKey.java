package io.searchsync.schema.key;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A document's {@code _id}, from the key texts of its primary key. */
public final class RowKey {
  /** The longest id that the index accepts, in UTF-8 bytes. */
  public static final int MAX_BYTES = 512;

  private RowKey() {}

  public static String of(List<String> keyTexts) {
    if (keyTexts.size() == 1) {
      return keyTexts.get(0);
    }
    StringJoiner id = new StringJoiner(":");
    for (String part : keyTexts) {
      id.add(part.replace("%", "%25").replace(":", "%3A"));
    }
    return id.toString();
  }

  /** The key texts that give this id, or null if no key of that many columns does. */
  public static @Nullable List<String> parts(String id, int columns) {
    if (columns == 1) {
      return List.of(id);
    }
    List<String> parts = new ArrayList<>(columns);
    for (String part : id.split(":", -1)) {
      parts.add(part.replace("%3A", ":").replace("%25", "%"));
    }
    return parts.size() == columns && of(parts).equals(id) ? parts : null;
  }
}
