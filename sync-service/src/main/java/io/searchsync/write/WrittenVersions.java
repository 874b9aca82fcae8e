package io.searchsync.write;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;

/**
 * The version at which recent documents were settled. An event with a tick no higher needs no
 * write.
 *
 * <p>A fixed table of hashes, so that its 16 MB do not depend on the ids and give the collector no
 * work. A document that loses its slot to another only costs one more write.
 */
final class WrittenVersions {
  private static final int SLOTS = 1 << 20;
  private static final int SLOTS_TRIED = 4;
  private static final Hasher128 HASHER = Hashing.murmur3_128();

  private final long[] table = new long[2 * SLOTS];

  /** Spares a load the look-ups, as long as no change is written beside it. */
  private long highest;

  /** Whether the document is known to have been settled at that version or a later one. */
  synchronized boolean reached(long generation, String id, long version) {
    if (highest < version) {
      return false;
    }
    HashValue128 hash = HASHER.hashCharsTo128Bits(id);
    int slot = slot(hash, generation);
    return table[slot] == owner(hash, generation) && table[slot + 1] >= version;
  }

  synchronized void put(long generation, String id, long version) {
    HashValue128 hash = HASHER.hashCharsTo128Bits(id);
    int slot = slot(hash, generation);
    long owner = owner(hash, generation);
    table[slot + 1] = table[slot] == owner ? Math.max(table[slot + 1], version) : version;
    table[slot] = owner;
    highest = Math.max(highest, version);
  }

  private static long owner(HashValue128 hash, long generation) {
    return hash.getMostSignificantBits() + generation;
  }

  /**
   * The document's own slot, or else the one that it would take: the oldest of a few neighbours.
   */
  private int slot(HashValue128 hash, long generation) {
    int first =
        2
            * SLOTS_TRIED
            * (int) ((hash.getLeastSignificantBits() + generation) & (SLOTS / SLOTS_TRIED - 1));
    int oldest = first;
    for (int slot = first; slot < first + 2 * SLOTS_TRIED; slot += 2) {
      if (table[slot] == owner(hash, generation)) {
        return slot;
      }
      oldest = table[slot + 1] < table[oldest + 1] ? slot : oldest;
    }
    return oldest;
  }
}
