package io.searchsync.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Spells names and text so that MySQL can read them as nothing else. */
public final class Sql {
  private Sql() {}

  public static String quote(String identifier) {
    return "`" + identifier.replace("`", "``") + "`";
  }

  /**
   * A string literal. Anything but harmless ASCII goes as hex, which no SQL mode reads otherwise.
   */
  public static String text(String value) {
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (c < ' ' || c > '~' || c == '\'' || c == '\\') {
        return "_utf8mb4 X'" + HexFormat.of().formatHex(value.getBytes(UTF_8)) + "'";
      }
    }
    return "'" + value + "'";
  }
}
