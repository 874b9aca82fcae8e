package io.searchsync.cli;

import static java.util.Objects.requireNonNull;

import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.DataFolder;
import io.searchsync.config.DefinitionFolder;
import io.searchsync.config.Settings;
import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.Problem;
import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.definition.DefinitionParser;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.source.Mysql;
import io.searchsync.source.ServerChecks;
import io.searchsync.starter.StarterConfig;
import io.searchsync.starter.StarterDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    description = {
      "Writes a starter definition from a table's columns and foreign keys.",
      "With no config file yet, it writes one from --mysql and --elasticsearch."
    },
    footer = {
      "  searchsync init goods --mysql mysql://searchsync@127.0.0.1:3306/shop \\",
      "      --elasticsearch http://127.0.0.1:9200",
      "  searchsync init other_database.brands --index all_brands"
    })
final class InitCommand extends BaseCommand {
  @Parameters(paramLabel = "TABLE", description = "A table, or database.table.")
  String table;

  @Option(
      names = "--mysql",
      paramLabel = "URL",
      description =
          "mysql://user:password@host:port/database. Leave the password out to have it read from $MYSQL_PASSWORD.")
  @Nullable String mysql;

  @Option(
      names = "--elasticsearch",
      paramLabel = "URL",
      description =
          "http://host:9200, or https://user:password@host:9200. Leave the password out to have it read from $ELASTICSEARCH_PASSWORD.")
  @Nullable String elasticsearch;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description =
          "What DATETIME columns mean, and where expressions run, if MySQL is not on UTC.")
  @Nullable String timeZone;

  @Option(
      names = "--index",
      paramLabel = "NAME",
      description = "The index's name. Default: the table's.")
  @Nullable String index;

  @Option(names = "--force", description = "Replaces the index's definition file, if it has one.")
  boolean force;

  @Override
  int run() throws SQLException {
    if (mysql == null && elasticsearch == null && timeZone == null) {
      writeDefinition(loadConfig(), false);
      return 0;
    }
    requireCall(
        mysql != null && elasticsearch != null,
        "To write a config file, give both --mysql and --elasticsearch.");
    String text = configText(null);
    if (Files.exists(configPath())) {
      requireSameAsExisting(text);
      writeDefinition(loadConfig(), false);
      return 0;
    }
    try {
      writeDefinition(new ConfigFile(configPath(), text, environment()), true);
    } catch (BadInputException e) {
      // The file whose lines these messages name was not written.
      throw new BadInputException(
          String.valueOf(e.getMessage())
              .replaceAll(
                  "(?m)^" + Pattern.quote(configPath().toString()) + "(:\\d+)?: searchsync\\.",
                  ""));
    }
    return 0;
  }

  private String configText(@Nullable String whyNotEmbedded) {
    return StarterConfig.text(
        requireNonNull(mysql), requireNonNull(elasticsearch), timeZone, whyNotEmbedded);
  }

  /** Nothing is written unless the service would accept the definition. */
  private void writeDefinition(ConfigFile config, boolean newConfig) throws SQLException {
    var source = new Mysql(config);
    try (Connection connection = source.connectNow()) {
      var starter =
          new StarterDefinition(new Catalog(connection, source.settings().database()), table);
      String name = index != null ? index : starter.indexName();
      String yaml = starter.text();
      DocumentModel model = bind(source, connection, name, yaml);
      Path file = target(config, name);
      if (newConfig) {
        Optional<String> obstacle = ServerChecks.whyNotFenced(connection);
        write(configPath(), configText(obstacle.orElse(null)), true);
        obstacle.ifPresent(
            why ->
                terminal()
                    .note(
                        "The state is kept on this server, which takes a write grant: MySQL has %s. With GTIDs on, state.store: embedded only reads."
                            .formatted(why)));
      }
      write(file, yaml, false);
      new ServerChecks(config).zoneProblem(connection, model).ifPresent(terminal()::note);
      terminal().print("Edit the definition, then run: searchsync check");
    }
  }

  private static DocumentModel bind(Mysql source, Connection connection, String name, String yaml)
      throws SQLException {
    try {
      return source.bind(DefinitionParser.parse(name, "init", yaml), connection);
    } catch (InvalidDefinitionException e) {
      throw new BadInputException(e.problems().stream().map(Problem::message).toList());
    }
  }

  private Path target(ConfigFile config, String name) {
    Path existing =
        Files.isDirectory(config.indicesDir())
            ? new DefinitionFolder(config).files().get(name)
            : null;
    if (existing != null && !force) {
      throw new BadInputException(
          "%s exists already. Choose another name with --index, or replace it with --force."
              .formatted(existing));
    }
    return existing != null ? existing : config.indicesDir().resolve(name + ".yml");
  }

  private void requireSameAsExisting(String text) {
    Settings given = new ConfigFile(configPath(), text, environment()).settings();
    Settings existing = loadConfig().settings();
    if (!given.mysql().equals(existing.mysql())
        || !given.elasticsearch().equals(existing.elasticsearch())) {
      throw new BadInputException(
          "%s exists already, with other settings than these. Leave out the URLs to use it, or name a new file with --config."
              .formatted(configPath()));
    }
  }

  private void write(Path file, String text, boolean ownerOnly) {
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      if (ownerOnly) {
        Files.createFile(file, DataFolder.OWNER_ONLY);
      }
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new BadInputException(
          "%s: cannot be written (%s). Run init where this user may write."
              .formatted(file, e.getClass().getSimpleName()));
    }
    terminal().print("Wrote " + file);
  }
}
