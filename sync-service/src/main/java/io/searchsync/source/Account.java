package io.searchsync.source;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;

/** What a MySQL account may do. It is tried rather than read from the grants, so roles count. */
record Account(Connection connection) {
  private static final Set<Integer> ACCESS_DENIED = Set.of(1044, 1142, 1227);
  private static final Set<Integer> UNKNOWN_DATABASE_OR_TABLE = Set.of(1049, 1146);

  enum Outcome {
    DONE,
    DENIED,
    MISSING
  }

  static boolean denied(SQLException failure) {
    return ACCESS_DENIED.contains(failure.getErrorCode());
  }

  /** The statement that gives it a privilege, such as {@code SELECT ON shop.*}. */
  String grant(String privilege) throws SQLException {
    String name = Flavor.value(connection, "CURRENT_USER()");
    int at = name.lastIndexOf('@');
    return "GRANT %s TO '%s'@'%s';"
        .formatted(privilege, name.substring(0, at), name.substring(at + 1));
  }

  Outcome tryOut(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return Outcome.DONE;
    } catch (SQLException e) {
      if (denied(e)) {
        return Outcome.DENIED;
      }
      if (UNKNOWN_DATABASE_OR_TABLE.contains(e.getErrorCode())) {
        return Outcome.MISSING;
      }
      throw e;
    }
  }
}
