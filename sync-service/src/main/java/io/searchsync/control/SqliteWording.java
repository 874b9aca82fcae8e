package io.searchsync.control;

import java.util.Map;
import java.util.regex.Pattern;

/**
 * The few words of MySQL's that statements on the control schema may use, as SQLite has them.
 * Values are always parameters, so no text of a user's passes through here.
 */
final class SqliteWording {
  private static final Pattern FROM_NOW =
      Pattern.compile("UTC_TIMESTAMP\\(3\\) ([+-]) INTERVAL (\\S+) SECOND");

  private static final Pattern NEW_VALUE = Pattern.compile("VALUES\\((\\w+)\\)");

  private static final Map<String, String> WORDS =
      Map.of(
          "UTC_TIMESTAMP(3)", "DATETIME('now', 'subsec')",
          "INSERT IGNORE", "INSERT OR IGNORE",
          "ON DUPLICATE KEY UPDATE", "ON CONFLICT DO UPDATE SET",
          "LAST_INSERT_ID()", "LAST_INSERT_ROWID()",
          "GREATEST(", "MAX(",
          "LEAST(", "MIN(",
          "<=>", "IS",
          " FORCE INDEX (PRIMARY)", "",
          // A transaction has the whole file to itself.
          " FOR UPDATE", "");

  private SqliteWording() {}

  static String of(String statement) {
    String sql =
        FROM_NOW
            .matcher(statement)
            .replaceAll("DATETIME('now', 'subsec', PRINTF('%f seconds', $1$2))");
    sql = NEW_VALUE.matcher(sql).replaceAll("excluded.$1");
    for (Map.Entry<String, String> word : WORDS.entrySet()) {
      sql = sql.replace(word.getKey(), word.getValue());
    }
    return sql;
  }
}
