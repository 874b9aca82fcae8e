package io.searchsync.schema.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.schema.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the labels of an ENUM or SET column. */
final class Labels {
  private static final Pattern LABEL =
      Pattern.compile("x'(\\p{XDigit}*)'|'((?:[^'\\\\]|''|\\\\.)*+)'", Pattern.DOTALL);
  private static final Pattern ESCAPE = Pattern.compile("''|\\\\.", Pattern.DOTALL);

  private Labels() {}

  static List<String> of(Connection connection, TableName table, String column, String columnType)
      throws SQLException {
    List<String> labels =
        LABEL
            .matcher(columnType)
            .results()
            .map(
                label ->
                    label.group(1) != null
                        ? new String(HexFormat.of().parseHex(label.group(1)), UTF_8)
                        : unescape(label.group(2)))
            .toList();
    return columnType.contains("?")
        ? exact(connection, table, column, columnType.startsWith("set"), labels.size())
        : labels;
  }

  /**
   * The catalog is utf8mb3, so it shows an emoji as '?'. A recursive query's column has the type of
   * its first row, and storing a number in that type gives the real label. No table row is read.
   */
  private static List<String> exact(
      Connection connection, TableName table, String column, boolean set, int count)
      throws SQLException {
    String sql =
        "WITH RECURSIVE l (n, label) AS (SELECT 0, t.%s FROM (SELECT 1) d LEFT JOIN %s t ON FALSE UNION ALL SELECT n + 1, %s FROM l WHERE n < %d) SELECT /*+ SET_VAR(cte_max_recursion_depth = 65536) */ label FROM l WHERE n > 0 ORDER BY n"
            .formatted(Sql.quote(column), table.quoted(), set ? "1 << n" : "n + 1", count);
    List<String> labels = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet rows = statement.executeQuery(sql)) {
        while (rows.next()) {
          labels.add(rows.getString(1));
        }
      }
    }
    return List.copyOf(labels);
  }

  private static String unescape(String label) {
    return ESCAPE
        .matcher(label)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    switch (escape.group()) {
                      case "\\0" -> "\0";
                      case "\\n" -> "\n";
                      case "\\r" -> "\r";
                      default -> escape.group().substring(1);
                    }));
  }
}
