package io.searchsync.cli;

import io.searchsync.base.Escapes;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "explain",
    description = {
      "Says why a document is, or is not, right in search.",
      "Exits 1 if it has drifted or is a dead letter."
    },
    footer = {"  searchsync explain goods 42", "  searchsync explain goods 42 --json"})
final class ExplainCommand extends ApiCommand {
  @Parameters(index = "0", paramLabel = "INDEX", description = "The index's name.")
  String index;

  @Parameters(index = "1", paramLabel = "ID", description = "The document's id.")
  String id;

  @Override
  int run(Api api) {
    JsonNode found = api.call("GET", Route.index(index).then("documents").with("id", id));
    String verdict = found.path("verdict").asString();
    show(
        found,
        () -> {
          terminal()
              .print(
                  verdict + ": " + Escapes.line(CommandWords.of(found.path("reason").asString())));
          if (!found.path("differences").isEmpty()) {
            terminal()
                .table(
                    List.of("FIELD", "MYSQL", "INDEX"),
                    found
                        .path("differences")
                        .valueStream()
                        .map(
                            field ->
                                List.of(
                                    field.path("field").asString(),
                                    side(field.path("mysql")),
                                    side(field.path("index")))));
          }
        });
    return verdict.equals("drifted") || verdict.equals("dead-lettered") ? 1 : 0;
  }

  private static String side(JsonNode value) {
    return value.isMissingNode() ? "(absent)" : value.toString();
  }
}
