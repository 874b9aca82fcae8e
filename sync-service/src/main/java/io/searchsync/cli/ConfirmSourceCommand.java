package io.searchsync.cli;

import picocli.CommandLine.Command;

@Command(
    name = "confirm-source",
    description =
        "Says that this MySQL has taken the original's place, and is no copy. The indices are then made equal to it.",
    footer = "  searchsync confirm-source")
final class ConfirmSourceCommand extends ApiCommand {
  @Override
  int run(Api api) {
    show(
        api.call("POST", Route.of("source").then("confirm")),
        () -> terminal().print("Confirmed. The service goes on, and reconciles every index."));
    return 0;
  }
}
