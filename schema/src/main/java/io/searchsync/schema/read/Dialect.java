package io.searchsync.schema.read;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the server's SQL has, of the things that queries can do without.
 *
 * @param ranksRows window functions, which MySQL 5.7 lacks
 * @param measuresJson JSON_STORAGE_SIZE, which came with MySQL 5.7.22
 */
public record Dialect(boolean ranksRows, boolean measuresJson) {
  private static final Pattern MYSQL_5_7 = Pattern.compile("5\\.7\\.(\\d+)");
  private static final int FIRST_TO_MEASURE_JSON = 22;

  /** Costs no query. */
  public static Dialect of(Connection connection) throws SQLException {
    Matcher old = MYSQL_5_7.matcher(connection.getMetaData().getDatabaseProductVersion());
    return old.lookingAt()
        ? new Dialect(false, Integer.parseInt(old.group(1)) >= FIRST_TO_MEASURE_JSON)
        : new Dialect(true, true);
  }
}
