package io.searchsync.schema.key;

import com.dynatrace.hash4j.hashing.Hashing;
import java.math.BigInteger;

/**
 * Maps ids to numbers that a double holds exactly, since aggregations compare in doubles. An
 * integer key below 2^53 is its own slot. Beyond that, each 4,096 keys share one even number, which
 * fits all 64 bits under 2^54.
 */
public final class Slots {
  private static final long EXACT = 1L << 53;
  private static final int SHARED_BITS = 12;
  private static final BigInteger BIG_EXACT = BigInteger.valueOf(EXACT);

  private Slots() {}

  public static long hashed(String id) {
    return Hashing.komihash5_0().hashCharsToLong(id) >>> 33;
  }

  public static long ordered(String id) {
    if (!KeyText.isInteger(id)) {
      return hashed(id);
    }
    if (id.length() <= 15) {
      return Long.parseLong(id);
    }
    BigInteger key = new BigInteger(id);
    BigInteger beyond = key.abs().subtract(BIG_EXACT);
    return beyond.signum() < 0
        ? key.longValue()
        : key.signum() * (EXACT + 2 * beyond.shiftRight(SHARED_BITS).longValue());
  }

  public static KeyRange keys(long fromInclusive, long toExclusive) {
    return new KeyRange(
        fromInclusive == Long.MIN_VALUE ? null : new RowKey(lastKeyBelow(fromInclusive).toString()),
        toExclusive == Long.MAX_VALUE ? null : new RowKey(lastKeyBelow(toExclusive).toString()));
  }

  private static BigInteger lastKeyBelow(long slot) {
    long bounded = Math.max(-2 * EXACT, Math.min(2 * EXACT, slot));
    return bounded > 0
        ? firstKey(bounded).subtract(BigInteger.ONE)
        : firstKey(1 - bounded).negate();
  }

  /** The lowest key whose slot is at least the given positive one. */
  private static BigInteger firstKey(long slot) {
    return slot <= EXACT
        ? BigInteger.valueOf(slot)
        : BigInteger.valueOf((slot - EXACT + 1) / 2).shiftLeft(SHARED_BITS).add(BIG_EXACT);
  }
}
