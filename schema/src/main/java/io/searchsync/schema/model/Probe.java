package io.searchsync.schema.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.key.Rows;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Asks MySQL what it makes of a definition's SQL, reading no rows. */
public final class Probe {
  private static final int MAX_FRACTION_DIGITS = 6;

  private final Connection connection;
  private final BindingProblems problems;

  Probe(Connection connection, BindingProblems problems) {
    this.connection = connection;
    this.problems = problems;
  }

  /** The type of what the query selects, or null, with a problem noted, if MySQL rejects it. */
  @Nullable Column type(String select, String from, String place) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet result =
          statement.executeQuery("SELECT " + select + " FROM " + from + " LIMIT 0")) {
        return describe(result.getMetaData());
      }
    } catch (SQLException e) {
      if (!isRejection(e)) {
        throw e;
      }
      problems.add(place, "MySQL rejects this: " + e.getMessage());
      return null;
    }
  }

  /** Whether MySQL would run the query. */
  boolean accepts(String select, String from) throws SQLException {
    try {
      Rows.each(connection, "SELECT " + select + " FROM " + from + " LIMIT 0", row -> {});
      return true;
    } catch (SQLException e) {
      if (!isRejection(e)) {
        throw e;
      }
      return false;
    }
  }

  /** Whether the statement is at fault, and not the connection or the moment. */
  public static boolean isRejection(SQLException e) {
    return !(e instanceof SQLTransientException
        || e instanceof SQLRecoverableException
        || e instanceof SQLNonTransientConnectionException
        || e.getErrorCode() == 0
        || "70100".equals(e.getSQLState()));
  }

  /** Whether MySQL knows time zones by name. */
  boolean hasZoneTables() throws SQLException {
    List<byte[][]> rows = new ArrayList<>();
    Rows.each(
        connection,
        "SELECT 1 FROM DUAL WHERE CONVERT_TZ('2000-01-01', '+00:00', 'Europe/Paris') IS NOT NULL",
        rows::add);
    return !rows.isEmpty();
  }

  /** Whether no two of these values are equal. False too if MySQL cannot compare them. */
  boolean allDiffer(List<String> values) throws SQLException {
    var count = new StringBuilder();
    try {
      Rows.each(
          connection,
          values.stream()
              .collect(
                  joining(
                      " AS v UNION ALL SELECT ",
                      "SELECT COUNT(DISTINCT v) FROM (SELECT ",
                      " AS v) given")),
          row -> count.append(new String(row[0], UTF_8)));
    } catch (SQLException e) {
      if (!isRejection(e)) {
        throw e;
      }
    }
    return count.toString().equals(Integer.toString(values.size()));
  }

  /** The collation by which MySQL compares two columns. */
  String collation(String a, String b, String from) throws SQLException {
    StringBuilder name = new StringBuilder();
    Rows.each(
        connection,
        "SELECT COLLATION(CONCAT(MAX(" + a + "), MAX(" + b + "))) FROM " + from + " WHERE FALSE",
        row -> name.append(new String(row[0], UTF_8)));
    return name.toString();
  }

  private static Column describe(ResultSetMetaData result) throws SQLException {
    String columnType = result.getColumnTypeName(1).toLowerCase(Locale.ROOT);
    String dataType = columnType.replace(" unsigned", "");
    ColumnKind kind = ColumnKind.of(dataType);
    int scale =
        kind == ColumnKind.DECIMAL
            ? result.getScale(1)
            : Math.min(result.getScale(1), MAX_FRACTION_DIGITS);
    return new Column(
        "",
        -1,
        kind,
        dataType,
        columnType,
        columnType.endsWith("unsigned"),
        null,
        null,
        List.of(),
        true,
        result.getPrecision(1),
        scale,
        "",
        0);
  }
}
