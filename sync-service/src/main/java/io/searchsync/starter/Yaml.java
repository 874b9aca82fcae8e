package io.searchsync.starter;

import io.searchsync.base.Escapes;
import java.util.regex.Pattern;

/** Spells any text as a YAML value on one line. */
final class Yaml {
  private static final Pattern PLAIN =
      Pattern.compile("(?!(?i:null)$)[\\p{L}\\d_][\\p{L}\\d_.\\-]*");

  private Yaml() {}

  static String scalar(String text) {
    return PLAIN.matcher(text).matches()
        ? text
        : '"' + Escapes.line(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }
}
