package io.searchsync.write;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hasher128;
import com.dynatrace.hash4j.hashing.Hashing;

/**
 * The version at which recent documents were settled. An event with a tick no higher needs no
 * write.
 *
 * <p>A fixed table of hashes, so that its 16 MB do not depend on the ids and give the collector no
 * work. A document that loses its cell to another only costs one more write.
 */
final class WrittenVersions {
  private static final int CELLS = 1 << 20;
  private static final int CELLS_TRIED = 4;
  private static final Hasher128 HASHER = Hashing.murmur3_128();

  private final long[] table = new long[2 * CELLS];

  /** Spares a load the look-ups, as long as no change is written beside it. */
  private long highest;

  /** Whether the document is known to have been settled at that version or a later one. */
  synchronized boolean reached(long generation, String id, long version) {
    if (highest < version) {
      return false;
    }
    HashValue128 hash = HASHER.hashCharsTo128Bits(id);
    int cell = cell(hash, generation);
    return table[cell] == owner(hash, generation) && table[cell + 1] >= version;
  }

  synchronized void put(long generation, String id, long version) {
    HashValue128 hash = HASHER.hashCharsTo128Bits(id);
    int cell = cell(hash, generation);
    long owner = owner(hash, generation);
    table[cell + 1] = table[cell] == owner ? Math.max(table[cell + 1], version) : version;
    table[cell] = owner;
    highest = Math.max(highest, version);
  }

  private static long owner(HashValue128 hash, long generation) {
    return hash.getMostSignificantBits() + generation;
  }

  /**
   * The document's own cell, or else the one that it would take: the oldest of a few neighbours.
   */
  private int cell(HashValue128 hash, long generation) {
    int first =
        2
            * CELLS_TRIED
            * (int) ((hash.getLeastSignificantBits() + generation) & (CELLS / CELLS_TRIED - 1));
    int oldest = first;
    for (int cell = first; cell < first + 2 * CELLS_TRIED; cell += 2) {
      if (table[cell] == owner(hash, generation)) {
        return cell;
      }
      oldest = table[cell + 1] < table[oldest + 1] ? cell : oldest;
    }
    return oldest;
  }
}
