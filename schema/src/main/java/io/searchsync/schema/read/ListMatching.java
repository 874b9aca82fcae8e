package io.searchsync.schema.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.key.Key;
import io.searchsync.schema.key.KeyCells;
import io.searchsync.schema.key.KeyText;
import io.searchsync.schema.key.SelectList;
import io.searchsync.schema.model.IdList;
import io.searchsync.schema.model.TableUse;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the rows that lists of ids name. A join on the lists themselves would try every row for
 * every list. So the query brings a table of its own, with a row for each id of each list, and the
 * table's index does the rest. As not every server can read JSON as a table, it is a few strings,
 * cut by a sequence of numbers.
 */
record ListMatching(IdList list, TableUse use) implements Matching {
  private static final Key PARENT =
      new Key("listed", List.of(Column.computed("parent", ColumnKind.INTEGER)));

  @Override
  public KeyCells selectInParent(SelectList selection) {
    return selection.add(
        List.of(Column.computed("", ColumnKind.TEXT)), List.of(list.items(use.parentKey())));
  }

  @Override
  public Key match() {
    return PARENT;
  }

  @Override
  public String from(@Nullable List<String> keys) {
    String id = use.ownKey().column(0);
    return "("
        + (keys == null ? "..." : pairs(keys))
        + ") listed STRAIGHT_JOIN "
        + use.from()
        + " ON "
        + id
        + " = "
        + (list.ofIntegers()
            ? "CAST(listed.id AS DECIMAL(20))"
            : KeyText.collated(use.join.own().get(0), "CONVERT(listed.id USING utf8mb4)")
                + " AND CAST(CONVERT("
                + id
                + " USING utf8mb4) AS BINARY) = listed.id");
  }

  @Override
  public String among(@Nullable List<String> keys) {
    return "TRUE";
  }

  @Override
  public String parent(String number, List<String> keys) {
    return keys.get(Integer.parseInt(number));
  }

  @Override
  public String position() {
    return "listed.n";
  }

  private String pairs(List<String> lists) {
    var parents = new ArrayList<Integer>();
    var starts = new ArrayList<Integer>();
    var lengths = new ArrayList<Integer>();
    var ids = new ByteArrayOutputStream();
    for (int parent = 0; parent < lists.size(); parent++) {
      for (String id : list.ids(lists.get(parent), use.join.own().get(0))) {
        byte[] bytes = id.getBytes(UTF_8);
        parents.add(parent);
        starts.add(ids.size() + 1);
        lengths.add(bytes.length);
        ids.writeBytes(bytes);
      }
    }
    // LEFT gives the column its width. With a LIMIT, MySQL computes the table once.
    return "SELECT n, %s AS parent, LEFT(SUBSTRING(X'%s', %s, %s), %s) AS id FROM (%s) numbers WHERE n < %7$s LIMIT %7$s"
        .formatted(
            nth(parents),
            HexFormat.of().formatHex(ids.toByteArray()),
            nth(starts),
            nth(lengths),
            largest(lengths),
            numbers(parents.size()),
            parents.size());
  }

  /** SQL for the number at position n, out of digits that are padded to one width. */
  private static String nth(List<Integer> values) {
    int width = Integer.toString(largest(values)).length();
    var digits = new StringBuilder();
    for (int value : values) {
      String text = Integer.toString(value);
      digits.append("0".repeat(width - text.length())).append(text);
    }
    return "CAST(SUBSTRING(_binary'%s', n * %2$s + 1, %2$s) AS UNSIGNED)".formatted(digits, width);
  }

  private static int largest(List<Integer> values) {
    return values.stream().max(Comparator.naturalOrder()).orElse(1);
  }

  /** SQL for the numbers from 0 on, at least that many of them. */
  private static String numbers(int count) {
    var sum = new StringJoiner(" + ");
    var digits = new StringJoiner(", ");
    for (long place = 1; place == 1 || place < count; place *= 10) {
      long step = place;
      sum.add("d" + place + ".n");
      digits.add(
          LongStream.range(0, 10)
              .map(digit -> digit * step)
              .filter(value -> value == 0 || value < count)
              .mapToObj(value -> "SELECT " + value + " AS n")
              .collect(joining(" UNION ALL ", "(", ") d" + place)));
    }
    return "SELECT " + sum + " AS n FROM " + digits;
  }
}
