package io.searchsync.cli;

import io.searchsync.base.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "resync",
    description = "Writes chosen documents again from MySQL.",
    footer = {
      "  searchsync resync goods 42 43",
      "  searchsync resync goods --where \"brand_id = 7\""
    })
final class ResyncCommand extends JobCommand {
  @Parameters(index = "0", paramLabel = "INDEX", description = "The index's name.")
  String index;

  @Parameters(index = "1..*", paramLabel = "ID", description = "Ids of documents.")
  List<String> ids = new ArrayList<>();

  @Option(
      names = "--where",
      paramLabel = "SQL",
      description = "A condition on the root table's columns, instead of ids.")
  @Nullable String where;

  @Override
  int run(Api api) {
    requireCall(ids.isEmpty() != (where == null), "Give either ids or --where.");
    JsonNode body = Json.of(where == null ? Map.of("ids", ids) : Map.of("where", where));
    return follow(
        api,
        api.call("POST", Route.index(index).then("resync"), "application/json", body.toString()));
  }
}
