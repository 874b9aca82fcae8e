package io.searchsync.cli;

import static java.util.Objects.requireNonNull;

import io.searchsync.base.Json;
import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.DefinitionFolder;
import io.searchsync.schema.definition.Definition;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/** Sending definitions' files to the service. */
final class DefinitionCommands {
  private static final String TARGET =
      "An index's name, a definition's file, or a folder of them. Default: all in indices-dir.";

  /** What plan and apply are given. */
  static final class Request {
    @Parameters(paramLabel = "INDEX", arity = "0..1", description = TARGET)
    @Nullable String index;

    @Option(
        names = "--in-place",
        description =
            "Changes the serving generation without a new one, or refuses if that cannot be done.")
    boolean inPlace;

    @Mixin BuildFlags build;

    /** Empty if a single definition is named. */
    private Optional<DefinitionFolder> folder(ConfigFile config) {
      var own = new DefinitionFolder(config);
      return index == null ? Optional.of(own) : own.other(index);
    }

    List<Definition> read(ConfigFile config) {
      Optional<DefinitionFolder> folder = folder(config);
      List<Definition> definitions =
          folder
              .map(DefinitionFolder::readAll)
              .orElseGet(() -> List.of(new DefinitionFolder(config).find(requireNonNull(index))));
      if (definitions.isEmpty()) {
        throw new BadInputException(
            "%s holds no definition. Name a file, or write one with: searchsync init TABLE"
                .formatted(folder.orElseThrow().path()));
      }
      return definitions;
    }

    JsonNode asAsked(ConfigFile config, ArrayNode replies) {
      return folder(config).isPresent() ? replies : replies.get(0);
    }
  }

  private DefinitionCommands() {}

  @Command(
      name = "plan",
      description = "Says what applying a definition would change and cost. Changes nothing.",
      footer = {
        "  searchsync plan",
        "  searchsync plan drafts/goods.yml --take-over",
        "  searchsync plan drafts/ --exit-code"
      })
  static final class Plan extends ApiCommand {
    @Mixin Request request;

    @Option(names = "--exit-code", description = "Exits 1 if anything would change.")
    boolean exitCode;

    @Override
    int run(Api api) {
      ArrayNode plans = Json.MAPPER.createArrayNode();
      request
          .read(loadConfig())
          .forEach(definition -> plans.add(put(api, definition, request, true)));
      show(
          request.asAsked(loadConfig(), plans),
          () -> plans.forEach(plan -> terminal().print(words(plan))));
      return exitCode
              && plans
                  .valueStream()
                  .anyMatch(plan -> !plan.path("action").asString().equals("none"))
          ? 1
          : 0;
    }
  }

  @Command(
      name = "apply",
      description = "Applies a definition, by building a new generation if its documents change.",
      footer = {
        "  searchsync apply goods",
        "  searchsync apply goods --in-place",
        "  searchsync apply indices/goods.yml --switch manual --rate 2000"
      })
  static final class Apply extends JobCommand {
    @Mixin Request request;

    @Override
    int run(Api api) {
      List<Definition> definitions = request.read(loadConfig());
      // Nothing is applied if any of them is wrong.
      List<JsonNode> plans =
          definitions.stream().map(definition -> put(api, definition, request, true)).toList();
      if (!json) {
        plans.forEach(plan -> terminal().print(words(plan)));
      }
      ArrayNode replies = Json.MAPPER.createArrayNode();
      int exitCode = 0;
      for (Definition definition : definitions) {
        JsonNode reply = put(api, definition, request, false);
        if (reply.has("state")) {
          reply = finish(api, reply);
          exitCode = Math.max(exitCode, JobOutcome.exitCode(reply));
        }
        replies.add(reply);
        if (!json && reply.has("state")) {
          describe(reply);
        } else if (!json) {
          if (!reply.path("action").asString().equals("none")) {
            terminal().print("Applied to %s.".formatted(definition.name()));
          }
          JsonNode status = api.call("GET", Route.index(definition.name()));
          terminal().print(definition.name() + " has " + JobOutcome.deadLetters(status));
        }
      }
      if (json) {
        terminal().json(request.asAsked(loadConfig(), replies));
      }
      return exitCode;
    }
  }

  private static JsonNode put(Api api, Definition definition, Request request, boolean dryRun) {
    try {
      JsonNode reply =
          api.call(
              "PUT",
              request
                  .build
                  .addTo(Route.index(definition.name()))
                  .with("inPlace", request.inPlace ? true : null)
                  .with("dryRun", dryRun),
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
              case "in-place" -> "a change in place, with no new generation, " + cost + ".";
              case "create" -> "a new index, " + cost + ".";
              default ->
                  "a new generation, "
                      + cost
                      + "."
                      + (plan.path("couldBeInPlace").asBoolean(false)
                          ? " With --in-place it needs none."
                          : "");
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
