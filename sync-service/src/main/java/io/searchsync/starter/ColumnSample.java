package io.searchsync.starter;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.Catalog;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.Table;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The starts of a column's values in a table's first rows, for what its type does not tell. */
public final class ColumnSample {
  private static final int ROWS = 500;
  private static final int BYTES = 2000;
  private static final Pattern PRINTABLE = Pattern.compile("[\\P{Cntrl}\\t\\n\\r]*");

  private final Column column;
  private final List<byte[]> values = new ArrayList<>();

  public ColumnSample(Catalog catalog, Table table, Column column) throws SQLException {
    this.column = column;
    String sql =
        "SELECT LEFT(%s, %s) FROM %s LIMIT %s"
            .formatted(Sql.quote(column.name()), BYTES, table.name().quoted(), ROWS);
    try (Statement statement = catalog.connection().createStatement()) {
      statement.setEscapeProcessing(false);
      try (ResultSet rows = statement.executeQuery(sql)) {
        while (rows.next()) {
          byte[] value = rows.getBytes(1);
          if (value != null && value.length > 0) {
            values.add(value);
          }
        }
      }
    }
  }

  /** Whether there are values, and all of them are readable UTF-8. */
  public boolean isText() {
    return values.stream().anyMatch(value -> value[0] != 0)
        && values.stream().allMatch(this::isText);
  }

  /** Whether there are values with ten digits, as seconds since 1970 have, and none with more. */
  public boolean looksLikeSeconds() {
    List<String> texts = values.stream().map(value -> new String(value, UTF_8)).toList();
    return texts.stream().allMatch(text -> text.matches("-?\\d{1,10}"))
        && texts.stream().anyMatch(text -> text.length() == 10);
  }

  private boolean isText(byte[] value) {
    CharBuffer text = CharBuffer.allocate(value.length);
    // A value that was cut off may end inside a character.
    if (UTF_8.newDecoder().decode(ByteBuffer.wrap(value), text, value.length < BYTES).isError()) {
      return false;
    }
    String decoded = text.flip().toString();
    return PRINTABLE
        .matcher(column.dataType().equals("binary") ? decoded.replaceFirst("\0+$", "") : decoded)
        .matches();
  }
}
