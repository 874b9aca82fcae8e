package io.searchsync.config;

import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fills in <code>${NAME}</code> and <code>${NAME:default}</code>. Unlike Spring's resolver it takes
 * a variable's value as it is, so a password from the environment may hold anything.
 */
final class Placeholders {
  private static final Pattern PLACEHOLDER =
      Pattern.compile("\\\\\\$\\{|\\$\\{([\\w.\\-]+)(?::([^}]*))?}");
  private static final Pattern USUAL_NAME = Pattern.compile("[A-Z][A-Z0-9_]*");

  private Placeholders() {}

  static String resolve(String text, Map<String, String> variables) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(match -> Matcher.quoteReplacement(value(match, text, variables)));
  }

  private static String value(MatchResult match, String text, Map<String, String> variables) {
    String name = match.group(1);
    if (name == null) {
      return "${";
    }
    String value = variables.getOrDefault(name, match.group(2));
    if (value != null) {
      return value;
    }
    // Any other name may be a piece of a password.
    boolean nameable =
        match.group().equals(text) || (name.contains("_") && USUAL_NAME.matcher(name).matches());
    throw new Require.Violation(
        "",
        nameable
            ? "uses ${%s}, which is not set. Set that environment variable".formatted(name)
            : "holds ${...}, which names an environment variable that is not set. Set it, or write \\${ to mean those characters");
  }
}
