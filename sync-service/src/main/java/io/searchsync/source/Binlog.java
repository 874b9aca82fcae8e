package io.searchsync.source;

import io.searchsync.control.Position;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What the server says of its binlog. */
public final class Binlog {
  private static final int SYNTAX_ERROR = 1064;

  /** The end of the binlog, and the server's filters on what goes into it. */
  public record Head(
      String file, long offset, List<String> onlyDatabases, List<String> ignoredDatabases) {
    public Position position() {
      return new Position(file, offset);
    }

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

  /** For how many seconds the server keeps a binlog file, or 0 if it purges none by itself. */
  static long retentionSetting(Connection connection) throws SQLException {
    Map<String, String> variables =
        Variables.global(
            connection,
            "binlog_expire_logs_seconds",
            "binlog_expire_logs_auto_purge",
            "expire_logs_days");
    if ("OFF".equals(variables.get("binlog_expire_logs_auto_purge"))) {
      return 0;
    }
    long seconds = Long.parseLong(variables.getOrDefault("binlog_expire_logs_seconds", "0"));
    // MySQL 8.0 still honours the older setting, and then shows 0 for the newer one.
    double days = Double.parseDouble(variables.getOrDefault("expire_logs_days", "0"));
    return seconds > 0 ? seconds : Math.round(days * TimeUnit.DAYS.toSeconds(1));
  }

  static ResultSet show(Statement statement, String name, String olderName) throws SQLException {
    try {
      return statement.executeQuery("SHOW " + name);
    } catch (SQLException e) {
      if (e.getErrorCode() != SYNTAX_ERROR) {
        throw e;
      }
      return statement.executeQuery("SHOW " + olderName);
    }
  }

  static List<String> names(String list) {
    return list.isEmpty() ? List.of() : List.of(list.split(",", -1));
  }
}
