package io.searchsync.reconciler;

import java.util.Comparator;
import java.util.Random;

/** The kinds of key that a table can have, with the slots that they give. */
enum Keys {
  DENSE,
  SPARSE_AND_NEGATIVE,
  /** Runs of 64 keys share a slot, which is more than a page of these tests holds. */
  NINETEEN_DIGITS,
  HASHED;

  boolean ordered() {
    return this != HASHED;
  }

  String any(Random random) {
    return switch (this) {
      case DENSE -> Long.toString(random.nextInt(3000));
      case SPARSE_AND_NEGATIVE -> Long.toString(random.nextLong() >> (12 + random.nextInt(48)));
      case NINETEEN_DIGITS -> Long.toString((1L << 62) + random.nextInt(3000));
      case HASHED -> "key-" + random.nextInt(100_000);
    };
  }

  long slot(String id) {
    return switch (this) {
      case DENSE, SPARSE_AND_NEGATIVE -> Long.parseLong(id);
      case NINETEEN_DIGITS -> Long.parseLong(id) & ~63L;
      case HASHED -> new Random(id.hashCode() * 0x9E3779B97F4A7C15L).nextLong(SlotTally.SLOTS);
    };
  }

  Comparator<String> order() {
    return ordered() ? Comparator.comparing(Long::valueOf) : Comparator.naturalOrder();
  }
}
