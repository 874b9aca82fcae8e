package io.searchsync.source;

import io.searchsync.config.ConfigFile;
import io.searchsync.config.MysqlSettings;
import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.document.DocumentModel;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.springframework.stereotype.Component;

/** The settings and grants that the clock and capture rely on. Changes nothing on the server. */
@Component
public class ServerChecks {
  private static final Set<String> UTC_NAMES =
      Set.of("UTC", "GMT", "+00:00", "-00:00", "ETC/UTC", "ETC/GMT", "UNIVERSAL", "ZULU");
  private static final Set<Integer> ACCESS_DENIED = Set.of(1044, 1142, 1227);
  private static final int UNKNOWN_DATABASE = 1049;

  private final ConfigFile config;
  private final MysqlSettings settings;

  public ServerChecks(ConfigFile config) {
    this.config = config;
    this.settings = config.settings().mysql();
  }

  /** Every problem with the server and the account, each with its cure. */
  public List<String> problems(Connection connection) throws SQLException {
    Map<String, String> variables = variables(connection);
    var problems = new ArrayList<>(settingProblems(variables));
    String account = account(connection);
    if ("ON".equals(variables.get("log_bin"))) {
      checkBinlogAccess(connection, account, problems);
    }
    checkDatabase(connection, account, problems);
    return problems;
  }

  /** The problems that can arise while the service runs. */
  public List<String> settingProblems(Connection connection) throws SQLException {
    return settingProblems(variables(connection));
  }

  /**
   * Problems that only this definition has: hidden databases, and DATETIME columns of unknown zone.
   */
  public List<String> problems(Connection connection, DocumentModel model) throws SQLException {
    var problems = new ArrayList<String>();
    Binlog.Head head = Binlog.head(connection);
    model.watches().stream()
        .map(watch -> watch.table().name().database())
        .distinct()
        .filter(database -> !head.logs(database))
        .forEach(database -> problems.add(hidden(database)));
    Map<String, String> variables = variables(connection);
    String zone = variables.getOrDefault("time_zone", "");
    zone = zone.equals("SYSTEM") ? variables.getOrDefault("system_time_zone", "") : zone;
    if (settings.timeZone() == null
        && !UTC_NAMES.contains(zone.toUpperCase(Locale.ROOT))
        && usesDatetime(model)) {
      problems.add(
          "%s is missing. Index %s uses a DATETIME column and MySQL is on %s, not UTC. Set it to the zone that those values are in, such as Asia/Shanghai."
              .formatted(config.place("mysql.time-zone"), model.definition().name(), zone));
    }
    return problems;
  }

  /** For a failure to create or write the control schema. */
  public String controlGrantCure(Connection connection) throws SQLException {
    return "Run: GRANT ALL ON %s.* TO %s;"
        .formatted(Sql.quote(settings.controlSchema()), account(connection));
  }

  public static boolean denied(SQLException failure) {
    return ACCESS_DENIED.contains(failure.getErrorCode());
  }

  private static boolean usesDatetime(DocumentModel model) {
    return model.watches().stream()
        .anyMatch(
            watch ->
                watch.table().columns().stream()
                    .anyMatch(
                        column ->
                            column.kind() == ColumnKind.DATETIME
                                && watch.used().get(column.position())));
  }

  private List<String> settingProblems(Map<String, String> variables) {
    var problems = new ArrayList<String>();
    BiConsumer<String, String> refuse =
        (name, why) ->
            problems.add(
                "MySQL at %s has %s=%s, so %s"
                    .formatted(settings.address(), name, variables.get(name), why));
    if (!"ON".equals(variables.get("log_bin"))) {
      refuse.accept("log_bin", "it keeps no record of changes. Start it with --log-bin.");
    }
    if (!"ROW".equals(variables.get("binlog_format"))) {
      refuse.accept(
          "binlog_format",
          "its binlog does not say which rows changed. Run SET PERSIST binlog_format = 'ROW' and reconnect your applications.");
    }
    if (!"FULL".equals(variables.get("binlog_row_image"))) {
      refuse.accept(
          "binlog_row_image",
          "its binlog leaves out the columns that lead to documents. Run SET PERSIST binlog_row_image = 'FULL' and reconnect your applications.");
    }
    if ("OFF".equals(variables.get("binlog_order_commits"))) {
      refuse.accept(
          "binlog_order_commits",
          "a read can miss a change that the binlog has already shown. Run SET PERSIST binlog_order_commits = ON.");
    }
    if (!"OFF".equals(variables.get("read_only"))) {
      refuse.accept(
          "read_only",
          "searchsync cannot keep its clock there. Point mysql.host at the primary, or run SET GLOBAL read_only = OFF.");
    }
    return problems;
  }

  private void checkBinlogAccess(Connection connection, String account, List<String> problems)
      throws SQLException {
    try {
      Binlog.Head head = Binlog.head(connection);
      if (!head.logs(settings.controlSchema())) {
        problems.add(hidden(settings.controlSchema()));
      }
      // Needs the same privilege as streaming does, also where a role grants it.
      execute(connection, "SHOW BINLOG EVENTS LIMIT 1");
    } catch (SQLException e) {
      if (!denied(e)) {
        throw e;
      }
      problems.add(
          "The MySQL account %s may not read the binlog. Run: GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %s;"
              .formatted(account, account));
    }
  }

  private void checkDatabase(Connection connection, String account, List<String> problems)
      throws SQLException {
    try {
      execute(connection, "USE " + Sql.quote(settings.database()));
    } catch (SQLException e) {
      if (!denied(e) && e.getErrorCode() != UNKNOWN_DATABASE) {
        throw e;
      }
      problems.add(
          "%s: MySQL has no database %s that %s may read. Check the name, or run: GRANT SELECT ON %s.* TO %s;"
              .formatted(
                  config.place("mysql.database"),
                  settings.database(),
                  account,
                  Sql.quote(settings.database()),
                  account));
    }
  }

  private String hidden(String database) {
    return "MySQL at %s keeps the database %s out of its binlog, so searchsync cannot see its changes. Restart MySQL with binlog-do-db=%s added, or without the binlog-ignore-db that names it."
        .formatted(settings.address(), database, database);
  }

  private static String account(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT CURRENT_USER()")) {
      row.next();
      String account = row.getString(1);
      int at = account.lastIndexOf('@');
      return "'%s'@'%s'".formatted(account.substring(0, at), account.substring(at + 1));
    }
  }

  private static Map<String, String> variables(Connection connection) throws SQLException {
    var variables = new HashMap<String, String>();
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                """
        SHOW GLOBAL VARIABLES WHERE Variable_name IN ('log_bin', 'binlog_format', 'binlog_row_image',
          'binlog_order_commits', 'read_only', 'time_zone', 'system_time_zone')""")) {
      while (rows.next()) {
        variables.put(rows.getString(1), rows.getString(2));
      }
    }
    return variables;
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
