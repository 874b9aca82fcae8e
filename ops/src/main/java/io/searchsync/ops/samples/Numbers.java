package io.searchsync.ops.samples;

import java.util.ArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Rows to fill test tables from, in SQL that MySQL 5.7 runs too. */
public final class Numbers {
  private static final String DIGITS =
      IntStream.range(0, 10)
          .mapToObj(digit -> "SELECT " + digit + " AS d")
          .collect(Collectors.joining(" UNION ALL ", "(", ")"));

  private Numbers() {}

  /** A derived table, still to be given its alias, whose column {@code n} runs from 1 to last. */
  public static String upTo(int last) {
    var sum = new StringBuilder("1");
    var tables = new ArrayList<String>();
    for (long place = 1; place <= last; place *= 10) {
      sum.append(" + %1$d * d%1$d.d".formatted(place));
      tables.add(DIGITS + " d" + place);
    }
    return "(SELECT %s AS n FROM %s HAVING n <= %d)"
        .formatted(sum, String.join(", ", tables), last);
  }

  /** The same, under the alias {@code numbers}. */
  public static String table(int last) {
    return upTo(last) + " numbers";
  }
}
