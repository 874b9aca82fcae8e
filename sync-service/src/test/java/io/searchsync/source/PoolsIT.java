package io.searchsync.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.config.ConfigFile;
import io.searchsync.config.StateSettings;
import io.searchsync.ops.driver.Daemons;
import io.searchsync.ops.process.Await;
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
import org.junit.jupiter.api.Tag;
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

  @Test
  @Tag("state-on-source")
  void limitsThatTheServerSetsForApplicationsDoNotApply() throws SQLException {
    String limits =
        "SET GLOBAL sql_safe_updates = %d /*!50708 , GLOBAL max_execution_time = %d */ /*M! , GLOBAL max_statement_time = %s */";
    shop.sql(limits.formatted(1, 200, "0.2"));
    ConfigFile config = ConfigFile.read(shop.service.configFile(), Map.of());
    try (Pools pools = newPools();
        var state = new MysqlState(StateSettings.Store.SOURCE, config, new Mysql(config));
        Connection control = state.connections().getConnection();
        Statement statement = control.createStatement()) {
      assertThat(statement.executeUpdate("UPDATE installation SET name = name")).isOne();
      long interrupted = pools.snapshot(connection -> number(connection, "SELECT SLEEP(0.3)"));
      assertThat(interrupted).isZero();
    } finally {
      shop.sql(limits.formatted(0, 0, "0"));
    }
  }

  @Test
  void closingLeavesNoQueryOnTheServer() {
    String running =
        "SELECT ID FROM information_schema.PROCESSLIST WHERE INFO LIKE 'SELECT BENCHMARK%'";
    try (Pools pools = newPools()) {
      var unused =
          Daemons.run(
              () -> pools.snapshot(on -> number(on, "SELECT BENCHMARK(1e9, SHA2('x', 512))")));
      Await.until("the query to run", () -> !shop.session().strings(running).isEmpty());
    }
    Await.until("the query to end", () -> shop.session().strings(running).isEmpty());
  }

  private Pools newPools() {
    ConfigFile config = ConfigFile.read(shop.service.configFile(), Map.of());
    return new Pools(new Mysql(config), config.settings());
  }

  private static long number(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getLong(1);
    }
  }
}
