package io.searchsync.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "reconcile",
    description = {
      "Compares an index with MySQL, and repairs what differs.",
      "Exits 1 if any drift is left at the end. Known dead letters are counted apart."
    },
    footer = {"  searchsync reconcile goods", "  searchsync reconcile goods --no-repair --json"})
final class ReconcileCommand extends JobCommand {
  @Parameters(paramLabel = "INDEX", description = "The index's name.")
  String index;

  @Option(names = "--no-repair", description = "Only reports, so that any drift exits 1.")
  boolean noRepair;

  @Override
  int run(Api api) {
    return follow(
        api, api.call("POST", Route.index(index).then("reconcile").with("repair", !noRepair)));
  }
}
