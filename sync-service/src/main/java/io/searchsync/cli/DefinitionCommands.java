package io.searchsync.cli;

import io.searchsync.base.Json;
import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.DefinitionFolder;
import io.searchsync.schema.definition.Definition;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** Sending definitions' files to the service. */
final class DefinitionCommands {
  private static final String TARGET =
      "An index's name, or a definition's file. Default: all in indices-dir.";

  private DefinitionCommands() {}

  @Command(
      name = "plan",
      description = "Says what applying a definition would change and cost. Changes nothing.",
      footer = {"  searchsync plan", "  searchsync plan drafts/goods.yml --take-over"})
  static final class Plan extends ApiCommand {
    @Parameters(paramLabel = "INDEX", arity = "0..1", description = TARGET)
    @Nullable String index;

    @Mixin BuildFlags build;

    @Override
    int run(Api api) {
      ArrayNode plans = Json.MAPPER.createArrayNode();
      read(loadConfig(), index).forEach(definition -> plans.add(put(api, definition, build, true)));
      show(
          index == null ? plans : plans.get(0),
          () -> plans.forEach(plan -> terminal().print(words(plan))));
      return 0;
    }
  }

  @Command(
      name = "apply",
      description = "Applies a definition: in place if it can, else by building a new generation.",
      footer = {
        "  searchsync apply goods",
        "  searchsync apply indices/goods.yml --switch manual --rate 2000"
      })
  static final class Apply extends JobCommand {
    @Parameters(paramLabel = "INDEX", arity = "0..1", description = TARGET)
    @Nullable String index;

    @Mixin BuildFlags build;

    @Override
    int run(Api api) {
      List<Definition> definitions = read(loadConfig(), index);
      // Nothing is applied if any of them is wrong.
      List<JsonNode> plans =
          definitions.stream().map(definition -> put(api, definition, build, true)).toList();
      if (!json) {
        plans.forEach(plan -> terminal().print(words(plan)));
      }
      ArrayNode replies = Json.MAPPER.createArrayNode();
      int exitCode = 0;
      for (Definition definition : definitions) {
        JsonNode reply = put(api, definition, build, false);
        if (reply.has("state")) {
          reply = finish(api, reply);
          exitCode = Math.max(exitCode, JobOutcome.exitCode(reply));
        }
        replies.add(reply);
        if (!json && reply.has("state")) {
          describe(reply);
        } else if (!json) {
          if (reply.path("action").asString().equals("settings")) {
            terminal().print("Applied to %s.".formatted(definition.name()));
          }
          JsonNode status = api.call("GET", Route.index(definition.name()));
          terminal().print(definition.name() + " has " + JobOutcome.deadLetters(status));
        }
      }
      if (json) {
        terminal().json(index == null ? replies : replies.get(0));
      }
      return exitCode;
    }
  }

  private static List<Definition> read(ConfigFile config, @Nullable String index) {
    var folder = new DefinitionFolder(config);
    List<Definition> definitions = index == null ? folder.readAll() : List.of(folder.find(index));
    if (definitions.isEmpty()) {
      throw new BadInputException(
          "%s holds no definition. Name a file, or write one with: searchsync init TABLE"
              .formatted(config.indicesDir()));
    }
    return definitions;
  }

  private static JsonNode put(Api api, Definition definition, BuildFlags build, boolean dryRun) {
    try {
      JsonNode reply =
          api.call(
              "PUT",
              build.addTo(Route.index(definition.name())).with("dryRun", dryRun),
              "application/yaml",
              definition.yaml());
      if (reply.path("warnings") instanceof ArrayNode warnings) {
        for (int i = 0; i < warnings.size(); i++) {
          warnings.set(i, inFile(warnings.get(i).asString(), definition));
        }
      }
      return reply;
    } catch (BadInputException e) {
      throw new BadInputException(inFile(String.valueOf(e.getMessage()), definition));
    }
  }

  /** The service does not know where a definition came from. */
  private static String inFile(String message, Definition definition) {
    return message.replace("request body", definition.file());
  }

  private static String words(JsonNode plan) {
    String cost =
        String.format(
            Locale.ROOT,
            "about %,d documents%s",
            plan.path("estimatedDocuments").asLong(0),
            plan.hasNonNull("estimatedSeconds")
                ? " and %s s".formatted(plan.path("estimatedSeconds"))
                : "");
    var lines = new StringJoiner("\n");
    lines.add(
        plan.path("index").asString()
            + ": "
            + switch (plan.path("action").asString()) {
              case "none" -> "nothing to change.";
              case "settings" -> "a change in place, with no new generation.";
              case "create" -> "a new index, " + cost + ".";
              default -> "a new generation, " + cost + ".";
            });
    for (JsonNode change : plan.path("changes")) {
      String path = change.path("path").asString();
      lines.add(
          !change.hasNonNull("from")
              ? "  + %s: %s".formatted(path, change.path("to"))
              : !change.hasNonNull("to")
                  ? "  - %s: %s".formatted(path, change.path("from"))
                  : "  ~ %s: %s -> %s".formatted(path, change.path("from"), change.path("to")));
    }
    plan.path("warnings")
        .forEach(warning -> lines.add("  Warning: " + CommandWords.of(warning.asString())));
    return lines.toString();
  }
}
