package io.searchsync.schema.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.value.Timestamps;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The one spelling of a column's value in ids, routing and links, to and from SQL. */
public final class KeyText {
  private static final String DAY = "\\d{4}-(0\\d|1[0-2])-([0-2]\\d|3[01])";
  private static final String MINUTES = ":[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?";
  private static final Pattern DATE = Pattern.compile(DAY);
  private static final Pattern DATETIME = Pattern.compile(DAY + " ([01]\\d|2[0-3])" + MINUTES);
  private static final Pattern TIME = Pattern.compile("-?\\d{2,3}" + MINUTES);
  private static final Pattern DECIMAL = Pattern.compile("-?\\d{1,65}(\\.\\d{1,38})?");
  private static final Pattern FLOATING = Pattern.compile("-?\\d{1,8}\\.\\d{1,25}(E-?\\d{1,3})?");

  private KeyText() {}

  /** SQL that gives every digit of the value and no zero fill. MySQL prints a FLOAT rounded. */
  public static String select(Column column, String sql) {
    return switch (column.kind()) {
      case INTEGER, DECIMAL -> column.unsigned() ? sql + " + 0" : sql;
      case YEAR, BIT -> "CAST(" + sql + " AS UNSIGNED)";
      case FLOAT, DOUBLE -> sql + " + 0e0";
      default -> sql;
    };
  }

  /** The key text of a cell that {@link #select} gave. */
  static String of(Column column, byte[] cell) {
    return switch (column.kind()) {
      case BINARY -> HexFormat.of().formatHex(cell);
      case FLOAT -> Float.toString((float) Double.parseDouble(new String(cell, UTF_8)));
      case DOUBLE -> Double.toString(Double.parseDouble(new String(cell, UTF_8)));
      default -> new String(cell, UTF_8);
    };
  }

  /** An SQL literal for the key text, or null if the column could hold no such value. */
  public static @Nullable String literal(Column column, String text) {
    return switch (column.kind()) {
      case INTEGER, YEAR, BIT -> isInteger(text) ? text : null;
      case DECIMAL -> DECIMAL.matcher(text).matches() ? text : null;
      case FLOAT, DOUBLE -> FLOATING.matcher(text).matches() ? floating(column, text) : null;
      case DATE -> DATE.matcher(text).matches() ? Sql.text(text) : null;
      case DATETIME -> DATETIME.matcher(text).matches() ? Sql.text(text) : null;
      case TIMESTAMP -> isTimestamp(text) ? Sql.text(text) : null;
      case TIME -> TIME.matcher(text).matches() ? time(column, text) : null;
      case BINARY ->
          text.length() % 2 == 0 && text.chars().allMatch(HexFormat::isHexDigit)
              ? "X'" + text + "'"
              : null;
      default -> text(column, text);
    };
  }

  /**
   * Converts explicitly: MySQL fails on a character that the column cannot hold, and MariaDB
   * converts nothing inside a tuple.
   */
  private static String text(Column column, String text) {
    String literal = Sql.text(text);
    String charset = column.charset();
    String collation = column.collation();
    if ((literal.startsWith("'") && !column.hasWideCharacters())
        || charset == null
        || collation == null
        || charset.equals("utf8mb4")) {
      return literal;
    }
    return collated(column, literal);
  }

  /** SQL for a text that compares as the column's own values do. */
  public static String collated(Column column, String sql) {
    return "CONVERT("
        + sql
        + " USING "
        + Sql.quote(requireNonNull(column.charset()))
        + ") COLLATE "
        + Sql.quote(requireNonNull(column.collation()));
  }

  /** Inside a tuple, MySQL 5.7 finds a time only by the column's own number of digits. */
  private static String time(Column column, String text) {
    int digits = text.replaceFirst("^[^.]*\\.?", "").replaceFirst("0+$", "").length();
    return "CAST('%s' AS TIME(%d))".formatted(text, Math.max(column.scale(), digits));
  }

  public static boolean isInteger(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    int digits = text.length() - start;
    if (digits < 1 || digits > 20 || (text.charAt(start) == '0' && text.length() > 1)) {
      return false;
    }
    for (int i = start; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }

  private static boolean isTimestamp(String text) {
    return DATETIME.matcher(text).matches()
        && (text.startsWith("0000-00-00 00:00:00") || Timestamps.isPossible(text.getBytes(UTF_8)));
  }

  private static @Nullable String floating(Column column, String text) {
    double value =
        column.kind() == ColumnKind.FLOAT
            ? (double) Float.parseFloat(text)
            : Double.parseDouble(text);
    String digits = Double.toString(value);
    // Without an exponent MySQL reads a DECIMAL.
    return Double.isFinite(value) ? digits + (digits.contains("E") ? "" : "E0") : null;
  }

  /** Whether values of the two columns are equal exactly when their key texts are. */
  public static boolean decidesEquality(Column a, Column b) {
    return a.kind() == b.kind()
        && switch (a.kind()) {
          case INTEGER, YEAR, BIT, DATE, BINARY -> true;
          case DECIMAL, DATETIME, TIMESTAMP, TIME -> a.scale() == b.scale();
          default -> false;
        };
  }

  public static boolean decidesEquality(List<Column> a, List<Column> b) {
    return IntStream.range(0, a.size()).allMatch(i -> decidesEquality(a.get(i), b.get(i)));
  }
}
