package io.searchsync.config;

import java.util.List;

/** Something that the operator must mend. The message names the place, the cause and the cure. */
public class BadInputException extends RuntimeException {
  public BadInputException(String message) {
    super(message);
  }

  public BadInputException(List<String> problems) {
    this(String.join("\n", problems));
  }
}
