package io.searchsync.schema;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds what pasting or an input method leaves in YAML, for which a parser blames something else.
 */
public final class PastedText {
  private static final Pattern ODD_SPACE =
      Pattern.compile(" *+(?:[\\w.\\-]++:)?[\\x{A0}\\x{202F}\\x{3000}]");
  private static final Pattern WIDE_COLON = Pattern.compile(" *+[\\w.\\-]++\\x{FF1A}");

  private PastedText() {}

  /** The first such line. Text inside a value is left alone. */
  public static Optional<Problem> find(String file, String yaml) {
    List<String> lines = yaml.lines().toList();
    return IntStream.range(0, lines.size())
        .boxed()
        .flatMap(
            i ->
                fault(lines.get(i))
                    .map(message -> new Problem(file + ":" + (i + 1), message))
                    .stream())
        .findFirst();
  }

  private static Optional<String> fault(String line) {
    if (line.startsWith("```")) {
      return Optional.of("This is a Markdown code fence, not YAML. Delete the lines of backticks.");
    }
    if (ODD_SPACE.matcher(line).lookingAt()) {
      return Optional.of(
          "This line has a no-break or full-width space where YAML needs a plain one. Type its spaces again.");
    }
    return WIDE_COLON.matcher(line).lookingAt()
        ? Optional.of("This key ends in a full-width colon. Write an ASCII colon and a space.")
        : Optional.empty();
  }
}
