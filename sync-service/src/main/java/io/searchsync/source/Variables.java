package io.searchsync.source;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;

/** The server's variables and status, by name. One that it does not have is absent. */
final class Variables {
  private Variables() {}

  static Map<String, String> global(Connection connection, String... names) throws SQLException {
    return of(
        connection,
        "GLOBAL VARIABLES WHERE Variable_name IN ('%s')".formatted(String.join("', '", names)));
  }

  static boolean readOnly(Connection connection) throws SQLException {
    return !"OFF".equals(global(connection, "read_only").get("read_only"));
  }

  /**
   * @param what follows SHOW
   */
  static Map<String, String> of(Connection connection, String what) throws SQLException {
    var variables = new HashMap<String, String>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SHOW " + what)) {
      while (rows.next()) {
        variables.put(rows.getString(1), rows.getString(2));
      }
    }
    return variables;
  }
}
