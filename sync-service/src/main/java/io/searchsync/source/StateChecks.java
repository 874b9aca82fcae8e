package io.searchsync.source;

import io.searchsync.config.ConfigFile;
import io.searchsync.config.MysqlLogin;
import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.catalog.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** What the MySQL server that holds the state must allow. Changes nothing there. */
public final class StateChecks {
  private final ConfigFile config;
  private final MysqlLogin login;
  private final Connection connection;
  private final String schema;

  public StateChecks(ConfigFile config, MysqlLogin login, Connection connection) {
    this.config = config;
    this.login = login;
    this.connection = connection;
    schema = config.settings().mysql().controlSchema();
  }

  /** Each with its cure. */
  public List<String> problems() throws SQLException {
    if (Variables.readOnly(connection)) {
      return List.of(
          "%s: MySQL at %s has read_only=ON, so searchsync cannot keep its state there. Name a server that takes writes."
              .formatted(config.place(login.key() + ".host"), login.address()));
    }
    String table = new TableName(schema, "probe").quoted();
    for (String statement :
        List.of(
            "CREATE TABLE %s (a INT)",
            "SELECT 1 FROM %s",
            "INSERT INTO %s VALUES (1)",
            "UPDATE %s SET a = 1",
            "DELETE FROM %s")) {
      // PREPARE checks a statement's privileges before it looks for the table, and runs nothing.
      if (new Account(connection)
              .tryOut("PREPARE probe FROM " + Sql.text(statement.formatted(table)))
          == Account.Outcome.DENIED) {
        return List.of(mayNotWrite());
      }
    }
    List<String> tables = new Catalog(connection, schema).tableNames(schema);
    if (!tables.isEmpty() && !tables.contains("flyway_schema_history")) {
      return List.of(
          "%s: the schema %s holds tables that are not searchsync's, such as %s. Name an empty or new schema."
              .formatted(config.place("mysql.control-schema"), schema, tables.get(0)));
    }
    return List.of();
  }

  String mayNotWrite() throws SQLException {
    return "%s: the MySQL account may not write to the schema %s, where searchsync keeps its state. %s: %s"
        .formatted(
            config.place("mysql.control-schema"),
            schema,
            config.settings().state().apart()
                ? "On %s, run".formatted(login.address())
                : "Set state.store to embedded, which needs no write grant, or run",
            new Account(connection).grant("ALL ON " + Sql.quote(schema) + ".*"));
  }
}
