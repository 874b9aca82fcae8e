package io.searchsync.schema.key;

import io.searchsync.schema.catalog.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An id that is made of columns and fixed texts. Reading inwards from both ends, a column can be
 * read back if its values have one width, or cannot hold the character that comes next. So can one
 * more, which takes what is left.
 */
public final class IdPattern {
  /**
   * How a column's values are spelled.
   *
   * @param characters those that they can hold besides a sign. Null for any, and empty if their
   *     width is fixed.
   */
  private record Spelling(String regex, @Nullable String characters, boolean signed) {
    static final Spelling FREE = new Spelling(".*", null, false);

    static Spelling ofWidth(long width) {
      return new Spelling(".{" + width + "}", "", false);
    }

    static Spelling of(String characters, boolean signed) {
      return new Spelling(
          (signed ? "-?[%s]+" : "[%s]*").formatted(Pattern.quote(characters)), characters, signed);
    }

    boolean endsBefore(String text) {
      return stopsAt(text, 0);
    }

    /** After a dash, the dash before a number could be its sign, or the end of the value before. */
    boolean beginsAfter(String text) {
      return stopsAt(text, text.length() - 1) && !(signed && text.matches("-+"));
    }

    private boolean stopsAt(String text, int at) {
      return characters != null
          && (characters.isEmpty() || (!text.isEmpty() && characters.indexOf(text.charAt(at)) < 0));
    }
  }

  private static final String DIGITS = "0123456789";

  private final List<Column> columns;
  private final List<String> texts;
  private final List<Column> readable = new ArrayList<>();
  private final Pattern pattern;

  /**
   * @param texts what stands before each column, and after the last
   */
  public IdPattern(List<Column> columns, List<String> texts) {
    this.columns = columns;
    this.texts = texts;
    int first = 0;
    int last = columns.size() - 1;
    while (first < last && spelling(columns.get(first)).endsBefore(texts.get(first + 1))) {
      first++;
    }
    while (first < last && spelling(columns.get(last)).beginsAfter(texts.get(last))) {
      last--;
    }
    var regex = new StringBuilder(Pattern.quote(texts.get(0)));
    for (int i = 0; i < columns.size(); i++) {
      boolean runsTogether = first < last && i >= first && i <= last;
      if (!runsTogether) {
        readable.add(columns.get(i));
        regex
            .append('(')
            .append(spelling(columns.get(i)).regex())
            .append(')')
            .append(Pattern.quote(texts.get(i + 1)));
      } else if (i == last) {
        regex.append(".*").append(Pattern.quote(texts.get(i + 1)));
      }
    }
    pattern = Pattern.compile(regex.toString(), Pattern.DOTALL);
  }

  private static Spelling spelling(Column column) {
    int fraction = column.scale() == 0 ? 0 : 1 + column.scale();
    return switch (column.kind()) {
      case INTEGER -> Spelling.of(DIGITS, !column.unsigned());
      case YEAR, BIT -> Spelling.of(DIGITS, false);
      case DECIMAL -> Spelling.of(fraction == 0 ? DIGITS : DIGITS + ".", !column.unsigned());
      case DATE -> Spelling.ofWidth("2031-04-05".length());
      case DATETIME, TIMESTAMP ->
          Spelling.ofWidth("2031-04-05 06:07:08".length() + (long) fraction);
      case BINARY ->
          column.dataType().equals("binary")
              ? Spelling.ofWidth(2 * column.size())
              : Spelling.of(DIGITS + "abcdef", false);
      case ENUM -> Spelling.of(String.join("", column.labels()) + DIGITS, false);
      default -> Spelling.FREE;
    };
  }

  public List<Column> columns() {
    return columns;
  }

  /** The columns whose values an id gives away. */
  public List<Column> readable() {
    return List.copyOf(readable);
  }

  String spell(List<String> keyTexts) {
    var id = new StringBuilder(texts.get(0));
    for (int i = 0; i < keyTexts.size(); i++) {
      id.append(keyTexts.get(i)).append(texts.get(i + 1));
    }
    return id.toString();
  }

  /** The key texts of some of the readable columns, or null if no row gives that id. */
  @Nullable List<String> read(String id, List<Column> wanted) {
    Matcher parts = pattern.matcher(id);
    return parts.matches()
        ? wanted.stream().map(column -> parts.group(1 + readable.indexOf(column))).toList()
        : null;
  }
}
