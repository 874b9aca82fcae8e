package io.searchsync.source;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What the server says of its binlog, and of replication. */
public final class Binlog {
  private static final int SYNTAX_ERROR = 1064;

  /** Replica_SQL_Running, which older servers call Slave_SQL_Running. */
  private static final int APPLIER_RUNNING_COLUMN = 12;

  /** The end of the binlog, and the server's filters on what goes into it. */
  public record Head(
      String file, long offset, List<String> onlyDatabases, List<String> ignoredDatabases) {
    public boolean logs(String database) {
      return onlyDatabases.isEmpty()
          ? !ignoredDatabases.contains(database)
          : onlyDatabases.contains(database);
    }
  }

  private Binlog() {}

  public static Head head(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = show(statement, "BINARY LOG STATUS", "MASTER STATUS")) {
      if (!row.next()) {
        throw new SQLException("the binlog is switched off");
      }
      return new Head(
          row.getString(1), row.getLong(2), names(row.getString(3)), names(row.getString(4)));
    }
  }

  /** Whether the server takes changes from another. */
  enum Replication {
    NONE,
    STOPPED,
    APPLYING
  }

  static Replication replication(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      // MariaDB shows its channels only to a privilege that the account need not have.
      if (connection.getMetaData().getDatabaseProductVersion().contains("MariaDB")) {
        if (statement
            .executeQuery("SHOW GLOBAL STATUS WHERE Variable_name = 'Slaves_running' AND Value > 0")
            .next()) {
          return Replication.APPLYING;
        }
        return statement.executeQuery("SELECT 1 FROM DUAL WHERE @@gtid_slave_pos <> ''").next()
            ? Replication.STOPPED
            : Replication.NONE;
      }
      Replication found = Replication.NONE;
      ResultSet channels = show(statement, "REPLICA STATUS", "SLAVE STATUS");
      while (channels.next() && found != Replication.APPLYING) {
        found =
            channels.getString(APPLIER_RUNNING_COLUMN).equals("Yes")
                ? Replication.APPLYING
                : Replication.STOPPED;
      }
      return found;
    } catch (SQLException e) {
      if (ServerChecks.denied(e)) {
        return Replication.NONE; // The missing grant is a problem of its own.
      }
      throw e;
    }
  }

  /** For how many seconds the server keeps a binlog file, or 0 if it purges none by itself. */
  static long retentionSetting(Connection connection) throws SQLException {
    var variables = new HashMap<String, String>();
    try (Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('binlog_expire_logs_seconds', 'binlog_expire_logs_auto_purge', 'expire_logs_days')")) {
      while (rows.next()) {
        variables.put(rows.getString(1), rows.getString(2));
      }
    }
    if ("OFF".equals(variables.get("binlog_expire_logs_auto_purge"))) {
      return 0;
    }
    long seconds = Long.parseLong(variables.getOrDefault("binlog_expire_logs_seconds", "0"));
    // MySQL 8.0 still honours the older setting, and then shows 0 for the newer one.
    double days = Double.parseDouble(variables.getOrDefault("expire_logs_days", "0"));
    return seconds > 0 ? seconds : Math.round(days * TimeUnit.DAYS.toSeconds(1));
  }

  private static ResultSet show(Statement statement, String name, String olderName)
      throws SQLException {
    try {
      return statement.executeQuery("SHOW " + name);
    } catch (SQLException e) {
      if (e.getErrorCode() != SYNTAX_ERROR) {
        throw e;
      }
      return statement.executeQuery("SHOW " + olderName);
    }
  }

  private static List<String> names(String list) {
    return list.isEmpty() ? List.of() : List.of(list.split(",", -1));
  }
}
