package io.searchsync.source;

import io.searchsync.config.ConfigFile;
import io.searchsync.config.MysqlSettings;
import io.searchsync.schema.Nearest;
import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.catalog.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the MySQL account may do. It is tried rather than read from the grants, so roles count. */
final class AccountChecks {
  private static final Set<Integer> UNKNOWN_DATABASE_OR_TABLE = Set.of(1049, 1146);

  private final ConfigFile config;
  private final MysqlSettings settings;
  private final Connection connection;
  private final String account;

  AccountChecks(ConfigFile config, Connection connection) throws SQLException {
    this.config = config;
    this.connection = connection;
    settings = config.settings().mysql();
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT CURRENT_USER()")) {
      row.next();
      String name = row.getString(1);
      int at = name.lastIndexOf('@');
      account = "'%s'@'%s'".formatted(name.substring(0, at), name.substring(at + 1));
    }
  }

  /** Empty if the account may not ask. */
  Optional<Binlog.Head> binlogHead() throws SQLException {
    try {
      return Optional.of(Binlog.head(connection));
    } catch (SQLException e) {
      if (ServerChecks.denied(e)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  Optional<String> binlogProblem() throws SQLException {
    // SHOW BINLOG EVENTS needs the same privilege as streaming does.
    if (binlogHead().isPresent() && tryOut("SHOW BINLOG EVENTS LIMIT 1") == Outcome.DONE) {
      return Optional.empty();
    }
    return Optional.of(
        "%s: the MySQL account may not read the binlog. Run: GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %s;"
            .formatted(config.place("mysql.user"), account));
  }

  Optional<String> databaseProblem() throws SQLException {
    String database = Sql.quote(settings.database());
    if (tryOut("USE " + database) == Outcome.DONE) {
      return Optional.empty();
    }
    return Optional.of(
        "%s: MySQL has no database %s that the account may read.%s Check the name, or run: GRANT SELECT ON %s.* TO %s;"
            .formatted(
                config.place("mysql.database"),
                settings.database(),
                Nearest.hint(settings.database(), databases()),
                database,
                account));
  }

  /** PREPARE checks a statement's privileges before it looks for the table, and runs nothing. */
  Optional<String> controlSchemaProblem() throws SQLException {
    String place = config.place("mysql.control-schema");
    List<String> tables =
        new Catalog(connection, settings.database()).tableNames(settings.controlSchema());
    String table = new TableName(settings.controlSchema(), "probe").quoted();
    for (String statement :
        List.of(
            "CREATE TABLE %s (a INT)",
            "SELECT 1 FROM %s",
            "INSERT INTO %s VALUES (1)",
            "UPDATE %s SET a = 1",
            "DELETE FROM %s")) {
      if (tryOut("PREPARE probe FROM " + Sql.text(statement.formatted(table))) == Outcome.DENIED) {
        return Optional.of(
            "%s: the MySQL account may not write to the schema %s, where searchsync keeps its state. %s"
                .formatted(place, settings.controlSchema(), controlGrantCure()));
      }
    }
    if (!tables.isEmpty() && !tables.contains("flyway_schema_history")) {
      return Optional.of(
          "%s: the schema %s holds tables that are not searchsync's, such as %s. Name an empty or new schema."
              .formatted(place, settings.controlSchema(), tables.get(0)));
    }
    return Optional.empty();
  }

  String controlGrantCure() {
    return "Run: GRANT ALL ON %s.* TO %s;".formatted(Sql.quote(settings.controlSchema()), account);
  }

  private List<String> databases() throws SQLException {
    var names = new ArrayList<String>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SHOW DATABASES")) {
      while (rows.next()) {
        names.add(rows.getString(1));
      }
    }
    return names;
  }

  private enum Outcome {
    DONE,
    DENIED,
    MISSING
  }

  private Outcome tryOut(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return Outcome.DONE;
    } catch (SQLException e) {
      if (ServerChecks.denied(e)) {
        return Outcome.DENIED;
      }
      if (UNKNOWN_DATABASE_OR_TABLE.contains(e.getErrorCode())) {
        return Outcome.MISSING;
      }
      throw e;
    }
  }
}
