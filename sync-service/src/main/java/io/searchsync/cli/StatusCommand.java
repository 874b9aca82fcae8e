package io.searchsync.cli;

import io.searchsync.base.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

@Command(
    name = "status",
    description = "Shows each index's state, lag and dead letters. Exits 1 if one is stalled.",
    footer = {"  searchsync status", "  searchsync status goods --json"})
final class StatusCommand extends ApiCommand {
  @Parameters(
      paramLabel = "INDEX",
      arity = "0..1",
      description = "One index, with its generations. Default: all.")
  @Nullable String index;

  @Override
  int run(Api api) {
    JsonNode reply =
        index == null
            ? api.list(Route.of("indices"), Integer.MAX_VALUE).items()
            : api.call("GET", Route.index(index));
    JsonNode all = reply.isArray() ? reply : Json.MAPPER.createArrayNode().add(reply);
    show(reply, () -> describe(all));
    return all.valueStream().anyMatch(status -> status.path("state").asString().equals("stalled"))
        ? 1
        : 0;
  }

  private void describe(JsonNode all) {
    if (all.isEmpty()) {
      terminal()
          .print(
              "There is no index yet. Add one with: searchsync init TABLE, then searchsync apply");
      return;
    }
    table(
        all,
        List.of("name", "state", "documents", "lagMillis", "waiting", "deadLetters", "reason"));
    for (JsonNode status : all) {
      if (status.hasNonNull("owedReconcile")) {
        terminal()
            .print(
                "%s owes a reconcile: %s"
                    .formatted(
                        status.path("name").asString(), status.path("owedReconcile").asString()));
      }
      for (JsonNode warning : status.path("warnings")) {
        terminal().print("%s: %s".formatted(status.path("name").asString(), warning.asString()));
      }
      if (status.hasNonNull("ignoredFile")
          && !status.get("ignoredFile").equals(status.get("reason"))) {
        terminal()
            .print(
                "%s: %s"
                    .formatted(
                        status.path("name").asString(), status.path("ignoredFile").asString()));
      }
    }
    JsonNode servers = all.get(0).path("servers");
    if (index != null
        || servers.valueStream().anyMatch(server -> server.path("replica").asBoolean())) {
      terminal().print("\nMySQL servers:");
      table(servers, List.of("role", "address", "name", "replica", "lagMillis", "problem"));
    }
    if (index != null) {
      terminal().print("\nGenerations:");
      table(
          all.get(0).path("generations"), List.of("id", "state", "index", "stateSince", "reason"));
    }
    ArrayNode jobs = Json.MAPPER.createArrayNode();
    all.forEach(status -> status.path("jobs").forEach(jobs::add));
    if (!jobs.isEmpty()) {
      terminal().print("\nRunning jobs:");
      table(jobs, List.of("id", "index", "kind", "step", "done", "total"));
    }
  }
}
