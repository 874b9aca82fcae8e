package io.searchsync.base;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Spells out the characters that steer a terminal, in a way that JSON and quoted YAML read back.
 */
public final class Escapes {
  private static final Pattern STEERING =
      Pattern.compile("[\\p{Cc}\\x{2028}-\\x{202E}\\x{2066}-\\x{2069}&&[^\\n]]");

  private Escapes() {}

  /** Keeps line breaks. */
  public static String lines(String text) {
    return STEERING
        .matcher(text)
        .replaceAll(
            found -> Matcher.quoteReplacement("\\u%04x".formatted((int) found.group().charAt(0))));
  }

  public static String line(String text) {
    return lines(text).replace("\n", "\\n");
  }
}
