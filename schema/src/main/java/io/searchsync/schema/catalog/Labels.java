package io.searchsync.schema.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the labels of an ENUM or SET column. */
final class Labels {
  private static final Pattern LABEL =
      Pattern.compile("x'(\\p{XDigit}*)'|'((?:[^'\\\\]|''|\\\\.)*+)'", Pattern.DOTALL);
  private static final Pattern ESCAPE = Pattern.compile("''|\\\\.", Pattern.DOTALL);

  private Labels() {}

  static List<String> of(String columnType) {
    return LABEL
        .matcher(columnType)
        .results()
        .map(
            label ->
                label.group(1) != null
                    ? new String(HexFormat.of().parseHex(label.group(1)), UTF_8)
                    : unescape(label.group(2)))
        .toList();
  }

  private static String unescape(String label) {
    return ESCAPE
        .matcher(label)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    switch (escape.group()) {
                      case "\\0" -> "\0";
                      case "\\n" -> "\n";
                      case "\\r" -> "\r";
                      default -> escape.group().substring(1);
                    }));
  }
}
