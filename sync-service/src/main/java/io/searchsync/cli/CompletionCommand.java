package io.searchsync.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Prints a completion script for bash and zsh.",
    footer = "  source <(searchsync completion)")
final class CompletionCommand extends BaseCommand {
  @Override
  int run() {
    terminal().out.println(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
    return 0;
  }
}
