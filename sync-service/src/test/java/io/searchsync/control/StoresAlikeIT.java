package io.searchsync.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.config.ConfigFile;
import io.searchsync.config.DataFolder;
import io.searchsync.config.StateSettings;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.source.Stores;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each store has migrations of its own. Statements, and a move, need them to end up the same. */
class StoresAlikeIT {
  @Test
  void bothHaveTheSameColumns() throws IOException {
    try (Database database = SharedServers.mysql().createDatabase();
        var service = new Service(database, SharedServers.search()).withStateOn(database)) {
      ConfigFile config = ConfigFile.read(service.configFile(), Map.of());
      try (var folder = new DataFolder(config);
          StateStore embedded = Stores.open(StateSettings.Store.EMBEDDED, config, folder);
          StateStore mysql = Stores.open(StateSettings.Store.MYSQL, config, folder)) {
        assertThat(columns(embedded))
            .contains("task.follows")
            .containsExactlyInAnyOrderElementsOf(columns(mysql));
      }
    }
  }

  private static List<String> columns(StateStore store) {
    var control = new ControlSchema(store);
    control.migrate();
    return StateMove.tables(control).stream()
        .flatMap(
            table ->
                Stream.of(
                        control
                            .sql("SELECT * FROM " + table)
                            .query()
                            .rowSet()
                            .getMetaData()
                            .getColumnNames())
                    .map(column -> table + "." + column))
        .toList();
  }
}
