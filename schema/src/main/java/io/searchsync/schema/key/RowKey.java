package io.searchsync.schema.key;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The value of a row's key, spelled as one text. Ranges and cursors are made of these. */
public record RowKey(@JsonValue String text) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public RowKey {}

  /**
   * @param keyTexts one for each column, as {@link KeyText} spells it
   */
  public static RowKey of(List<String> keyTexts) {
    if (keyTexts.size() == 1) {
      return new RowKey(keyTexts.get(0));
    }
    StringJoiner joined = new StringJoiner(":");
    for (String part : keyTexts) {
      joined.add(part.replace("%", "%25").replace(":", "%3A"));
    }
    return new RowKey(joined.toString());
  }

  /** The key texts, or null if no key of that many columns is spelled so. */
  public @Nullable List<String> parts(int columns) {
    if (columns == 1) {
      return List.of(text);
    }
    List<String> parts = new ArrayList<>(columns);
    for (String part : text.split(":", -1)) {
      parts.add(part.replace("%3A", ":").replace("%25", "%"));
    }
    return parts.size() == columns && of(parts).equals(this) ? parts : null;
  }

  @Override
  public String toString() {
    return text;
  }
}
