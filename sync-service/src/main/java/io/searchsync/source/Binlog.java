package io.searchsync.source;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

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
