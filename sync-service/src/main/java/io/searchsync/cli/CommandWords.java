package io.searchsync.cli;

import io.searchsync.base.Cure;

/** Words the service's cures as commands. */
final class CommandWords {
  private CommandWords() {}

  static String of(String message) {
    return Cure.reword(message, Cure.Wording.COMMAND_LINE);
  }
}
