package io.searchsync.faults;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Prints each fault as it is dealt, and counts them by kind. */
final class SoakTally {
  private final Map<String, Integer> counts = new TreeMap<>();

  void note(Enum<?> kind) {
    String name = kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    System.out.printf("soak: %tT %s%n", System.currentTimeMillis(), name);
    counts.merge(name, 1, Integer::sum);
  }

  int total() {
    return counts.values().stream().mapToInt(count -> count).sum();
  }

  @Override
  public String toString() {
    return "%d faults of %d kinds: %s".formatted(total(), counts.size(), counts);
  }
}
