package io.searchsync.schema.definition;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The definition reference, as users read it. */
public final class Reference {
  private Reference() {}

  public static String text() throws IOException {
    return Files.readString(Path.of("../docs/definitions.md"))
        + Files.readString(Path.of("../docs/joins.md"));
  }

  public static Stream<String> examples() throws IOException {
    return Pattern.compile("```yaml\\n(.*?)```", Pattern.DOTALL)
        .matcher(text())
        .results()
        .map(example -> example.group(1));
  }
}
