package io.searchsync.cli;

import io.searchsync.base.Json;
import io.searchsync.check.Checkup;
import io.searchsync.check.Diagnosis;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = {
      "Checks settings, servers and grants, and tries each definition on real rows.",
      "Exits 1 if it finds a problem. Advice alone exits 0."
    },
    footer = {
      "  searchsync check",
      "  searchsync check goods --json",
      "  searchsync check --offline indices/"
    })
final class CheckCommand extends BaseCommand {
  @Parameters(
      paramLabel = "INDEX",
      arity = "0..*",
      description =
          "Names of indices, or definitions' files or folders. Default: all in indices-dir.")
  List<String> indices = new ArrayList<>();

  @Option(names = "--json", description = "Prints JSON.")
  boolean json;

  @Option(
      names = "--offline",
      description = "Checks only the files, and needs no server and no secret.")
  boolean offline;

  @Override
  int run() {
    Diagnosis found = Checkup.of(this::loadConfig, indices, offline);
    if (json) {
      terminal().json(Json.of(found));
    } else {
      found.passed().forEach(line -> terminal().print("ok       " + line));
      found.advice().forEach(line -> terminal().print("advice   " + line));
      found.problems().forEach(line -> terminal().print("PROBLEM  " + line));
      int count = found.problems().size();
      terminal()
          .print(
              count == 0
                  ? "No problems found."
                  : count == 1 ? "1 problem found." : count + " problems found.");
    }
    return found.problems().isEmpty() ? 0 : 1;
  }
}
