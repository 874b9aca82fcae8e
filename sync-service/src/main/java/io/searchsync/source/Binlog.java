package io.searchsync.source;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What the server says of its binlog. */
public final class Binlog {
  private static final int SYNTAX_ERROR = 1064;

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
    try {
      return head(connection, "SHOW BINARY LOG STATUS");
    } catch (SQLException e) {
      if (e.getErrorCode() != SYNTAX_ERROR) {
        throw e;
      }
      return head(connection, "SHOW MASTER STATUS"); // Its name before MySQL 8.2, and in MariaDB.
    }
  }

  /** How long the server keeps a binlog file, or 0 if it purges none by itself. */
  public static long retentionSeconds(Connection connection) throws SQLException {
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

  private static Head head(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(sql)) {
      if (!row.next()) {
        throw new SQLException("the binlog is switched off");
      }
      return new Head(
          row.getString(1), row.getLong(2), names(row.getString(3)), names(row.getString(4)));
    }
  }

  private static List<String> names(String list) {
    return list.isEmpty() ? List.of() : List.of(list.split(",", -1));
  }
}
