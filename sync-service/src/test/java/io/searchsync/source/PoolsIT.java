package io.searchsync.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.config.ConfigFile;
import io.searchsync.ops.servers.SqlSession;
import io.searchsync.scenario.PrivateService;
import io.searchsync.scenario.Scenario;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PoolsIT {
  @AutoClose private final Scenario shop = PrivateService.scenario();

  @Test
  void readerKeepsItsSnapshotAfterTheServersDefaultChanges() {
    shop.sql("CREATE TABLE $stock (n INT PRIMARY KEY); INSERT INTO $stock VALUES (1)");
    ConfigFile config = ConfigFile.read(shop.service.configFile(), Map.of());
    var mysql = new Mysql(config);
    String query = shop.expand("SELECT n FROM " + mysql.settings().database() + ".$stock");
    try (var pools = new Pools(mysql, config.settings())) {
      long first = pools.snapshot(connection -> number(connection, query));
      shop.sql("SET GLOBAL TRANSACTION ISOLATION LEVEL READ COMMITTED");
      long lastBefore;
      try (SqlSession session = shop.session().newSession()) {
        lastBefore = session.number("SELECT CONNECTION_ID()");
      }

      // A connection that was still being opened escapes a reset, and has the old default.
      List<Long> seen = List.of();
      while (seen.isEmpty()) {
        pools.reset();
        seen =
            pools.snapshot(
                connection -> {
                  if (number(connection, "SELECT CONNECTION_ID()") < lastBefore) {
                    return List.of();
                  }
                  long before = number(connection, query);
                  shop.sql("UPDATE $stock SET n = 2");
                  return List.of(before, number(connection, query));
                });
      }

      assertThat(seen).containsExactly(first, first);
    } finally {
      shop.sql("SET GLOBAL TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    }
  }

  private static long number(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getLong(1);
    }
  }
}
