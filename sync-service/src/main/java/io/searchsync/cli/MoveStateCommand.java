package io.searchsync.cli;

import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.DataFolder;
import io.searchsync.config.StateSettings;
import io.searchsync.control.StateMove;
import io.searchsync.control.StateStore;
import io.searchsync.source.Mysql;
import io.searchsync.source.ServerChecks;
import io.searchsync.source.Stores;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "move-state",
    description = {
      "Moves the state into the store that state.store names. Stop every instance first.",
      "No index is rebuilt. Each gets a pass after the next start."
    },
    footer = "  searchsync move-state --from source")
final class MoveStateCommand extends BaseCommand {
  @Option(
      names = "--from",
      required = true,
      paramLabel = "STORE",
      description = "Where it is now: source, embedded or mysql.")
  StateSettings.Store from;

  @Override
  int run() throws IOException, SQLException {
    ConfigFile config = loadConfig();
    StateSettings.Store to = config.settings().state().effectiveStore();
    if (from == to) {
      throw new BadInputException(
          "%s is %s too. Set it to the store that the state is to move to."
              .formatted(config.place("state.store"), to));
    }
    requireReadable(config);
    try (var folder = new DataFolder(config);
        StateStore source = Stores.open(from, config, folder);
        StateStore target = Stores.open(to, config, folder)) {
      long indices = new StateMove(config, folder).run(source, target);
      terminal()
          .print(
              "Moved %d %s to %s.".formatted(indices, indices == 1 ? "index" : "indices", target));
      terminal().print("Nothing runs on %s any more, and it may be deleted.".formatted(source));
    }
    return 0;
  }

  /** The service would not start on the state where it is going. */
  private static void requireReadable(ConfigFile config) throws SQLException {
    try (Connection connection = new Mysql(config).connectNow()) {
      List<String> problems = new ServerChecks(config).problems(connection);
      if (!problems.isEmpty()) {
        throw new BadInputException(problems);
      }
    }
  }
}
