package io.searchsync.schema.model;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.key.Key;
import io.searchsync.schema.key.KeyText;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column that lists ids of another table, between separators or as a JSON array. MySQL brings
 * every list into one form, with a control character before and after each item. An item means the
 * row whose id is spelled just so.
 *
 * @param separator null for JSON
 */
public record IdList(@Nullable String separator, boolean ofIntegers) {
  /** In characters. */
  public static final int LONGEST = 65_535;

  private static final String MARK = "\u001f";
  private static final String MARK_SQL = Sql.text(MARK);

  /** Keeps a search of the longest list within MySQL's regexp_time_limit. */
  private static final int IDS_PER_PATTERN = 16;

  /** SQL for the list in that form. One that is over the limit is cut off just past it. */
  public String items(Key list) {
    String text =
        "CONVERT(%s USING utf8mb4)"
            .formatted(
                separator == null ? "JSON_EXTRACT(" + list.column(0) + ", '$')" : list.column(0));
    if (ofIntegers) {
      for (String between :
          List.of(Objects.requireNonNullElse(separator, ","), " ", "[", "]", "\"")) {
        text = replace(text, between, MARK);
      }
    } else if (separator == null) {
      // An array of strings becomes one string, so that MySQL undoes its escapes.
      String inner = "TRIM(LEADING '[' FROM TRIM(TRAILING ']' FROM " + text + "))";
      text =
          "IF(JSON_VALID(%1$s), JSON_UNQUOTE(%1$s), %2$s)"
              .formatted(
                  replace(inner, "\", \"", "\\u001f"),
                  replace(replace(inner, "\"", ""), ", ", MARK));
    } else {
      text =
          replace(
              replace(replace("TRIM(" + text + ")", separator, MARK), MARK + " ", MARK),
              " " + MARK,
              MARK);
    }
    return "CONCAT(%1$s, LEFT(%2$s, %3$s), %1$s)".formatted(MARK_SQL, text, LONGEST + 1);
  }

  /** Whether what {@link #items} gave was cut off. */
  public static boolean isTooLong(String items) {
    return items.codePointCount(0, items.length()) > LONGEST + 2;
  }

  /**
   * The items in what {@link #items} gave that could be values of the column, each once, in order.
   */
  public List<String> ids(String items, Column id) {
    return Stream.of(items.split(MARK, -1))
        .filter(
            item ->
                ofIntegers
                    ? KeyText.isInteger(item)
                    : !item.isEmpty() && item.codePointCount(0, item.length()) <= id.size())
        .distinct()
        .toList();
  }

  /** SQL that rises with a row's place in the list, and is 0 for a row that is not in it. */
  String position(Key list, Key id) {
    return "LOCATE(CAST(CONCAT(%1$s, %2$s, %1$s) AS BINARY), CAST(%3$s AS BINARY))"
        .formatted(
            MARK_SQL,
            ofIntegers
                ? KeyText.select(id.columns().get(0), id.column(0))
                : "NULLIF(CONVERT(" + id.column(0) + " USING utf8mb4), '')",
            items(list));
  }

  /** SQL that is true for every list with one of these ids. No index can answer it. */
  String hasAny(Key list, Stream<String> wanted) {
    List<String> ids = wanted.filter(id -> !id.isEmpty()).toList();
    var any = new StringJoiner(" OR ", "(", ")").setEmptyValue("FALSE");
    for (int from = 0; from < ids.size(); from += IDS_PER_PATTERN) {
      String pattern =
          ids.subList(from, Math.min(ids.size(), from + IDS_PER_PATTERN)).stream()
              .map(id -> id.replaceAll("\\p{Punct}", "\\\\$0"))
              .collect(joining("|", MARK + "(", ")" + MARK));
      any.add(items(list) + " REGEXP " + Sql.text(pattern));
    }
    return any.toString();
  }

  private static String replace(String sql, String text, String by) {
    return "REPLACE(" + sql + ", " + Sql.text(text) + ", " + Sql.text(by) + ")";
  }
}
