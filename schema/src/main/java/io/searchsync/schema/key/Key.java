package io.searchsync.schema.key;

import static java.util.stream.Collectors.joining;

import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some columns of one table in a query, and the conditions that pick rows by their key texts. */
public record Key(String alias, List<Column> columns) {
  private static final int SHORTEST_RUN = 100;
  private static final int LONG_DIGITS = 18;

  public String column(int part) {
    return alias + "." + Sql.quote(columns.get(part).name());
  }

  /** SQL for each column. */
  public Stream<String> each() {
    return IntStream.range(0, columns.size()).mapToObj(this::column);
  }

  /** The columns, for ORDER BY and the like. */
  public String list() {
    return each().collect(joining(", "));
  }

  /** True for the rows whose {@link RowKey} has one of these texts. */
  public String among(Collection<String> texts) {
    String run = run(texts);
    return run != null
        ? run
        : in(
            texts.stream().map(spelled -> new RowKey(spelled).parts(columns.size())),
            (part, text) -> KeyText.literal(columns.get(part), text));
  }

  /**
   * Many integers that lie close together, as a range less its gaps: MySQL reads that in one sweep,
   * and a list in one dive for each. Null for any other texts.
   */
  private @Nullable String run(Collection<String> texts) {
    if (texts.size() < SHORTEST_RUN
        || columns.size() > 1
        || columns.get(0).kind() != ColumnKind.INTEGER
        || !texts.stream()
            .allMatch(spelled -> spelled.length() <= LONG_DIGITS && KeyText.isInteger(spelled))) {
      return null;
    }
    long[] keys = texts.stream().mapToLong(Long::parseLong).toArray();
    long first = Arrays.stream(keys).min().orElseThrow();
    long last = Arrays.stream(keys).max().orElseThrow();
    if (last - first >= 2L * keys.length) {
      return null;
    }
    Arrays.sort(keys);
    var gaps = new StringJoiner(", ", " AND " + list() + " NOT IN (", ")").setEmptyValue("");
    for (int i = 1; i < keys.length; i++) {
      for (long gap = keys[i - 1] + 1; gap < keys[i]; gap++) {
        gaps.add(Long.toString(gap));
      }
    }
    return list() + " BETWEEN " + first + " AND " + last + gaps;
  }

  /** Spells one part of a key as SQL, or gives null if no row can match it. */
  public interface Literals {
    @Nullable String of(int part, String keyText);
  }

  public String in(Stream<@Nullable List<String>> keys, Literals literals) {
    int labelled = columns.stream().map(Column::kind).toList().indexOf(ColumnKind.ENUM);
    if (labelled >= 0 && columns.size() > 1) {
      return labelByLabel(labelled, keys, literals);
    }
    StringJoiner values =
        new StringJoiner(", ", (columns.size() == 1 ? list() : "(" + list() + ")") + " IN (", ")")
            .setEmptyValue("FALSE");
    keys.forEach(
        key -> {
          String tuple = key == null ? null : tuple(key, literals);
          if (tuple != null) {
            values.add(tuple);
          }
        });
    return values.toString();
  }

  /** MariaDB uses no index for a tuple that holds an ENUM, so that part is compared apart. */
  private String labelByLabel(
      int labelled, Stream<@Nullable List<String>> keys, Literals literals) {
    var byLabel = new LinkedHashMap<String, List<List<String>>>();
    keys.forEach(
        key -> {
          String label = key == null ? null : literals.of(labelled, key.get(labelled));
          if (key != null && label != null) {
            byLabel.computeIfAbsent(label, unused -> new ArrayList<>()).add(without(key, labelled));
          }
        });
    var rest = new Key(alias, without(columns, labelled));
    var choices = new StringJoiner(" OR ", "(", ")").setEmptyValue("FALSE");
    byLabel.forEach(
        (label, others) ->
            choices.add(
                column(labelled)
                    + " = "
                    + label
                    + " AND "
                    + rest.in(
                        others.stream(),
                        (part, text) -> literals.of(part < labelled ? part : part + 1, text))));
    return choices.toString();
  }

  private static <T> List<T> without(List<T> list, int index) {
    var rest = new ArrayList<>(list);
    rest.remove(index);
    return rest;
  }

  private @Nullable String tuple(List<String> key, Literals literals) {
    if (columns.size() == 1) {
      return literals.of(0, key.get(0));
    }
    StringJoiner tuple = new StringJoiner(", ", "(", ")");
    for (int part = 0; part < columns.size(); part++) {
      String literal = literals.of(part, key.get(part));
      if (literal == null) {
        return null;
      }
      tuple.add(literal);
    }
    return tuple.toString();
  }

  /**
   * True for the rows in the range. Spelled out, as MySQL scans the whole index for (a, b) > (1,
   * 2).
   */
  public String within(KeyRange range) {
    StringJoiner bounds = new StringJoiner(" AND ").setEmptyValue("TRUE");
    if (range.after() != null) {
      bounds.add(bound(range.after(), ">", ">"));
    }
    if (range.upTo() != null) {
      bounds.add(bound(range.upTo(), "<", "<="));
    }
    return bounds.toString();
  }

  /** Whether the key could bound a range. One from before a change of the key may not. */
  public boolean fits(RowKey key) {
    List<String> parts = key.parts(columns.size());
    return parts != null
        && IntStream.range(0, parts.size())
            .allMatch(
                part ->
                    isLabelled(columns.get(part))
                        || KeyText.literal(columns.get(part), parts.get(part)) != null);
  }

  private static boolean isLabelled(Column column) {
    return column.kind() == ColumnKind.ENUM || column.kind() == ColumnKind.SET;
  }

  private String bound(RowKey key, String operator, String lastOperator) {
    List<String> parts = key.parts(columns.size());
    if (parts == null) {
      throw noKey(key.text());
    }
    int last = parts.size() - 1;
    String sql = compare(last, lastOperator, parts.get(last));
    for (int part = last - 1; part >= 0; part--) {
      sql =
          "("
              + compare(part, operator, parts.get(part))
              + " OR ("
              + compare(part, "=", parts.get(part))
              + " AND "
              + sql
              + "))";
    }
    return sql;
  }

  /** ENUM and SET are ordered by number, and only equality on an ENUM can use its index. */
  private String compare(int part, String operator, String text) {
    Column column = columns.get(part);
    if (column.kind() == ColumnKind.ENUM) {
      int ordinal = column.labels().indexOf(text) + 1;
      int from = operator.equals(">") ? ordinal + 1 : operator.equals("=") ? ordinal : 0;
      int to =
          operator.equals(">")
              ? column.labels().size()
              : operator.equals("<") ? ordinal - 1 : ordinal;
      return from > to
          ? "FALSE"
          : IntStream.rangeClosed(from, to)
              .mapToObj(Integer::toString)
              .collect(joining(", ", column(part) + " IN (", ")"));
    }
    if (column.kind() == ColumnKind.SET) {
      long bits =
          Arrays.stream(text.split(",", -1))
              .mapToInt(column.labels()::indexOf)
              .filter(bit -> bit >= 0)
              .mapToLong(bit -> 1L << bit)
              .sum();
      return "CAST("
          + column(part)
          + " AS UNSIGNED) "
          + operator
          + " "
          + Long.toUnsignedString(bits);
    }
    String literal = KeyText.literal(column, text);
    if (literal == null) {
      throw noKey(text);
    }
    return column(part) + " " + operator + " " + literal;
  }

  private IllegalArgumentException noKey(String text) {
    return new IllegalArgumentException(
        "'"
            + text
            + "' is no value of the key ("
            + columns.stream().map(Column::name).collect(joining(", "))
            + ").");
  }
}
