package io.searchsync.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

/** The commands that are one call on one index. */
final class IndexCommands {
  private static final String INDEX = "The index's name.";

  private IndexCommands() {}

  @Command(
      name = "reindex",
      description = "Builds and verifies a new generation, and moves the alias to it.",
      footer = {
        "  searchsync reindex goods",
        "  searchsync reindex goods --switch manual --rate 2000"
      })
  static final class Reindex extends JobCommand {
    @Parameters(paramLabel = "INDEX", description = INDEX)
    String index;

    @Mixin BuildFlags build;

    @Override
    int run(Api api) {
      return follow(api, api.call("POST", build.addTo(Route.index(index).then("reindex"))));
    }
  }

  abstract static class Move extends JobCommand {
    @Parameters(paramLabel = "INDEX", description = INDEX)
    String index;

    @Option(
        names = "--force",
        description =
            "Overrules a failed verification or check, lost documents, dead letters and skipped writes.")
    boolean force;

    @Override
    int run(Api api) {
      return follow(
          api, api.call("POST", Route.index(index).then(spec.name()).with("force", force)));
    }
  }

  @Command(
      name = "switch",
      description = "Moves the alias to the generation that is ready.",
      footer = "  searchsync switch goods")
  static final class Switch extends Move {}

  @Command(
      name = "rollback",
      description = "Moves the alias back to the previous generation.",
      footer = "  searchsync rollback goods")
  static final class Rollback extends Move {}

  abstract static class Toggle extends ApiCommand {
    @Parameters(paramLabel = "INDEX", description = INDEX)
    String index;

    @Override
    int run(Api api) {
      JsonNode status = api.call("POST", Route.index(index).then(spec.name()));
      show(
          status,
          () -> terminal().print("%s is %s.".formatted(index, status.path("state").asString())));
      return 0;
    }
  }

  @Command(
      name = "pause",
      description = "Stops writing to an index. Its changes are kept for later.",
      footer = "  searchsync pause goods")
  static final class Pause extends Toggle {}

  @Command(
      name = "resume",
      description = "Writes to a paused index again.",
      footer = "  searchsync resume goods")
  static final class Resume extends Toggle {}

  @Command(
      name = "remove",
      description = "Deletes an index with its alias and documents, or one generation of it.",
      footer = {
        "  searchsync remove goods --yes",
        "  searchsync remove goods --generation 7 --yes"
      })
  static final class Remove extends ApiCommand {
    @Parameters(paramLabel = "INDEX", description = INDEX)
    String index;

    @Option(
        names = "--generation",
        paramLabel = "ID",
        description = "Only this generation, which must not be serving.")
    @Nullable Long generation;

    @Option(names = "--yes", description = "Confirms it. It cannot be undone.")
    boolean yes;

    @Override
    int run(Api api) {
      requireCall(
          yes,
          "This deletes documents from the cluster, and cannot be undone. Add --yes to go ahead.");
      Route route =
          generation == null
              ? Route.index(index)
              : Route.index(index).then("generations").then(generation.toString());
      show(
          api.call("DELETE", route),
          () ->
              terminal()
                  .print(
                      generation == null
                          ? "Removed %s. If it has a definition file, delete that too."
                              .formatted(index)
                          : "Removed generation %d of %s.".formatted(generation, index)));
      return 0;
    }
  }
}
