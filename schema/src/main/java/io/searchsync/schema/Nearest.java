package io.searchsync.schema;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;

/** Finds the name that a misspelling probably meant. */
public final class Nearest {
  private Nearest() {}

  public static Optional<String> of(String wrong, Collection<String> known) {
    String sought = fold(wrong);
    int best = Math.min(3, Math.max(1, sought.length() / 3)) + 1;
    String nearest = null;
    for (String name : new TreeSet<>(known)) {
      String candidate = fold(name);
      if (Math.abs(candidate.length() - sought.length()) < best) {
        int distance = distance(sought, candidate);
        if (distance < best) {
          best = distance;
          nearest = name;
        }
      }
    }
    return Optional.ofNullable(nearest);
  }

  /** A sentence to append to a message, or nothing if no name is near. */
  public static String hint(String wrong, Collection<String> known) {
    return of(wrong, known).map(name -> " Did you mean '" + name + "'?").orElse("");
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
  }

  /** Edit distance in which swapping two neighbours is one edit. */
  private static int distance(String a, String b) {
    int[][] d = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          d[i][j] = i + j;
          continue;
        }
        int replace = d[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        d[i][j] = Math.min(replace, Math.min(d[i - 1][j], d[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          d[i][j] = Math.min(d[i][j], d[i - 2][j - 2] + 1);
        }
      }
    }
    return d[a.length()][b.length()];
  }
}
