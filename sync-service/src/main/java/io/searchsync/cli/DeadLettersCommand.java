package io.searchsync.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "dead-letters",
    description = {
      "Lists, replays or discards the documents that an index has refused.",
      "A replay exits 1 if any is refused again."
    },
    footer = {
      "  searchsync dead-letters --index goods",
      "  searchsync dead-letters causes",
      "  searchsync dead-letters replay --cause document_parsing_exception",
      "  searchsync dead-letters discard --index goods --id 42"
    })
final class DeadLettersCommand extends JobCommand {
  /** In lower case, as completion offers them. */
  enum Action {
    list,
    causes,
    replay,
    discard
  }

  @Parameters(
      paramLabel = "ACTION",
      arity = "0..1",
      description = "${COMPLETION-CANDIDATES}. Default: list.")
  Action action = Action.list;

  @Option(names = "--index", paramLabel = "NAME", description = "Only this index's.")
  @Nullable String index;

  @Option(names = "--generation", paramLabel = "ID", description = "Only this generation's.")
  @Nullable Long generation;

  @Option(names = "--id", paramLabel = "ID", description = "Only this document's.")
  @Nullable String id;

  @Option(
      names = "--cause",
      paramLabel = "TEXT",
      description = "Only those of this kind, or with this text in their cause.")
  @Nullable String cause;

  @Option(
      names = "--field",
      paramLabel = "NAME",
      description = "Only those that this field caused.")
  @Nullable String field;

  @Option(names = "--all", description = "Confirms a discard that has no filter.")
  boolean all;

  @Option(names = "--limit", paramLabel = "N", description = "The most to list. Default: 100.")
  int limit = 100;

  @Override
  int run(Api api) {
    requireCall(limit > 0, "--limit must be 1 or more.");
    Route base = Route.of("dead-letters");
    switch (action) {
      case list ->
          show(
              api.list(filtered(base), limit),
              "No dead letters.",
              List.of("index", "generation", "id", "field", "attempts", "lastAt", "cause"));
      case causes ->
          show(
              api.list(filtered(base.then("causes")), limit),
              "No dead letters.",
              List.of("index", "generation", "count", "kind", "field", "exampleId", "example"));
      case replay -> {
        return follow(api, api.call("POST", filtered(base.then("replay"))));
      }
      case discard -> {
        requireCall(
            all || !filtered(base).equals(base),
            "Choose what to discard with --index, --id, --cause or --field, or add --all.");
        JsonNode reply = api.call("DELETE", filtered(base));
        show(reply, () -> terminal().print("Discarded %s.".formatted(reply.path("discarded"))));
      }
    }
    return 0;
  }

  private Route filtered(Route route) {
    return route
        .with("index", index)
        .with("generation", generation)
        .with("id", id)
        .with("cause", cause)
        .with("field", field);
  }
}
