package io.searchsync.cli;

import static java.util.stream.Collectors.joining;

import io.searchsync.config.BadInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** A command that calls the running service. */
abstract class ApiCommand extends BaseCommand {
  @Option(names = "--json", description = "Prints the service's JSON, and no progress.")
  boolean json;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description =
          "The service. Default: $SEARCHSYNC_URL, or where the config file has it listen.")
  @Nullable String url;

  @Option(
      names = "--ca-certificate",
      paramLabel = "FILE",
      description = "PEM file of the authority that signed the service's certificate.")
  @Nullable Path authority;

  abstract int run(Api api);

  @Override
  final int run() {
    String address = url != null ? url : environment().get("SEARCHSYNC_URL");
    requireCall(
        address == null || address.matches("https?://[\\w.\\-:\\[\\]]+(/[\\w.\\-/]*)?"),
        "--url must look like http://host:8080.");
    // With a token from the environment, the call would otherwise go to the default port.
    if (address == null && configNamed() && !Files.exists(configPath())) {
      throw new BadInputException(
          "There is no config file at %s. Correct --config, or give --url."
              .formatted(configPath()));
    }
    return run(new Api(new Endpoint(loadConfig(), address, authority)));
  }

  /** Prints the reply as JSON if that was asked for, and else in words. */
  final void show(JsonNode reply, Runnable inWords) {
    if (json) {
      terminal().json(reply);
    } else {
      inWords.run();
    }
  }

  final void show(Api.Listing listing, String ifNone, List<String> columns) {
    show(
        listing.items(),
        () -> {
          if (listing.items().isEmpty()) {
            terminal().print(ifNone);
          } else {
            table(listing.items(), columns);
          }
        });
    if (listing.more()) {
      terminal().note("There are more. Raise --limit to see them.");
    }
  }

  /**
   * @param columns keys of the rows' objects
   */
  final void table(JsonNode rows, List<String> columns) {
    terminal()
        .table(
            columns.stream()
                .map(key -> key.replaceAll("(?=[A-Z])", " ").toUpperCase(Locale.ROOT))
                .toList(),
            rows.valueStream()
                .map(
                    row ->
                        columns.stream()
                            .map(
                                key ->
                                    key.equals("reason")
                                        ? CommandWords.of(cell(row.path(key)))
                                        : cell(row.path(key)))
                            .toList()));
  }

  private static String cell(JsonNode value) {
    if (value.isArray()) {
      return value.valueStream().map(ApiCommand::cell).collect(joining(", "));
    }
    return value.isNull() || value.isMissingNode() ? "-" : value.asString();
  }
}
