package io.searchsync.schema.model;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.key.Key;
import io.searchsync.schema.key.KeyText;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Columns of a parent and of a table that must be equal, pair by pair. The root's pairs the columns
 * of its id with themselves.
 *
 * @param ownCollation the own columns whose collation MySQL compares by, rather than the parent's
 * @param list how the parent's one column lists values of the own, if it does
 */
public record Join(
    List<Column> parent, List<Column> own, Set<Column> ownCollation, @Nullable IdList list) {
  /** MySQL alone would take '1,3' for 1, and any word for 0. Java and MySQL read this alike. */
  private static final Pattern WHOLE_NUMBER = Pattern.compile("^ *([-+]?[0-9]{1,60})([.]0*)? *$");

  /** Whether rows match exactly when their key texts are equal. */
  public boolean isExact() {
    return list == null && KeyText.decidesEquality(parent, own);
  }

  /** Whether it pairs the same columns, in any order. */
  boolean pairs(List<Column> otherParent, List<Column> otherOwn) {
    return list == null
        && own.size() == otherOwn.size()
        && IntStream.range(0, own.size())
            .allMatch(
                i -> {
                  int at = otherOwn.indexOf(own.get(i));
                  return at >= 0 && otherParent.get(at).equals(parent.get(i));
                });
  }

  boolean pairsTextWithInteger() {
    return list == null
        && IntStream.range(0, own.size())
            .anyMatch(i -> spells(own.get(i), parent.get(i)) || spells(parent.get(i), own.get(i)));
  }

  /** SQL that is true for a parent's row and a row that it joins. */
  public String condition(Key parentKey, Key ownKey) {
    if (list != null) {
      return list.position(parentKey, ownKey) + " > 0";
    }
    return IntStream.range(0, own.size())
        .mapToObj(
            i -> {
              String a = parentKey.column(i);
              String b = ownKey.column(i);
              return a
                  + " = "
                  + b
                  + (spells(parent.get(i), own.get(i)) ? sameNumber(a, b) : "")
                  + (spells(own.get(i), parent.get(i)) ? sameNumber(b, a) : "");
            })
        .collect(joining(" AND "));
  }

  /**
   * SQL that is true for the parents that rows with these key texts in the own columns would join.
   */
  public String parentsOf(Key parentKey, Collection<List<String>> links) {
    List<List<String>> fitting = links.stream().filter(link -> link.size() == own.size()).toList();
    if (list != null) {
      return list.hasAny(parentKey, fitting.stream().map(link -> link.get(0)));
    }
    // MariaDB misses rows of a list of tuples that has another collation than its columns.
    String found =
        ownCollation.isEmpty() || own.size() == 1 || fitting.isEmpty()
            ? parentKey.in(fitting.stream(), this::literal)
            : fitting.stream()
                .map(link -> parentKey.in(Stream.of(link), this::literal))
                .collect(joining(" OR ", "(", ")"));
    return found
        + IntStream.range(0, own.size())
            .filter(i -> spells(parent.get(i), own.get(i)))
            .mapToObj(i -> isWholeNumber(parentKey.column(i)))
            .collect(joining());
  }

  /** A literal that matches the parent's column as the own column holding that value would. */
  private @Nullable String literal(int part, String keyText) {
    Column column = own.get(part);
    if (spells(column, parent.get(part))) {
      Matcher number = WHOLE_NUMBER.matcher(keyText);
      return number.find() ? new BigInteger(number.group(1)).toString() : null;
    }
    if (ownCollation.contains(column)) {
      return KeyText.collated(column, Sql.text(keyText));
    }
    Column other = parent.get(part);
    return KeyText.literal(
        column.charset() != null && other.charset() != null ? other : column, keyText);
  }

  private static boolean spells(Column text, Column integer) {
    return text.kind() == ColumnKind.TEXT && integer.kind() == ColumnKind.INTEGER;
  }

  /** MySQL compares text with a number as doubles, which take neighbouring long ids for one. */
  private static String sameNumber(String text, String integer) {
    return isWholeNumber(text) + " AND CAST(" + text + " AS DECIMAL(65)) = " + integer;
  }

  private static String isWholeNumber(String text) {
    return " AND CONVERT(" + text + " USING utf8mb4) REGEXP " + Sql.text(WHOLE_NUMBER.pattern());
  }
}
