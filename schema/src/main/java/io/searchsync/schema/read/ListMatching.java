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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the rows that lists of ids name. A join on the lists themselves would try every row for
 * every list. So the query brings a table of its own, with a row for each id of each list, and the
 * table's index does the rest. As not every server can read JSON as a table, it is two strings of
 * cells of one width, cut by a sequence of numbers.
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
    var parents = new ArrayList<String>();
    var ids = new ArrayList<String>();
    for (int parent = 0; parent < lists.size(); parent++) {
      List<String> listed = list.ids(lists.get(parent));
      ids.addAll(listed);
      parents.addAll(Collections.nCopies(listed.size(), Integer.toString(parent)));
    }
    // With a LIMIT, MySQL computes the table once, and does not merge it into the query.
    return "SELECT n, CAST(%s AS UNSIGNED) AS parent, %s AS id FROM (%s) numbers WHERE n < %4$s LIMIT %4$s"
        .formatted(cell(parents), cell(ids), numbers(ids.size()), ids.size());
  }

  /** SQL for the bytes of the value at position n. */
  private static String cell(List<String> values) {
    List<byte[]> cells = values.stream().map(value -> value.getBytes(UTF_8)).toList();
    int width = cells.stream().mapToInt(cell -> cell.length).max().orElse(1);
    byte[] all = new byte[width * cells.size()];
    Arrays.fill(all, (byte) ' ');
    for (int i = 0; i < cells.size(); i++) {
      System.arraycopy(cells.get(i), 0, all, i * width, cells.get(i).length);
    }
    return "RTRIM(CAST(SUBSTRING(X'%s', n * %2$s + 1, %2$s) AS BINARY(%2$s)))"
        .formatted(HexFormat.of().formatHex(all), width);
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
