package io.searchsync.binlog;

import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/**
 * MySQL's packed dates and times, as MySQL prints them. Java's types cannot hold its zero dates or
 * negative times.
 */
final class TemporalCells {
  private static final int[] MICROS_PER_UNIT = {0, 10_000, 100, 1};

  private TemporalCells() {}

  static String year(ByteBuffer cell) {
    int stored = Byte.toUnsignedInt(cell.get());
    return Integer.toString(stored == 0 ? 0 : 1900 + stored);
  }

  static String date(ByteBuffer cell) {
    long packed = RawEvents.littleEndian(cell, 3);
    return day(packed >> 9, (packed >> 5) & 15, packed & 31);
  }

  static String dateTime(ByteBuffer cell, int digits) {
    long packed = bigEndian(cell, 5) - 0x80_0000_0000L;
    long months = packed >> 22;
    return day(months / 13, months % 13, (packed >> 17) & 31)
        + " "
        + packedClock(packed & 0x1FFFF)
        + fraction(cell, digits);
  }

  static String timestamp(ByteBuffer cell, int digits) {
    long seconds = bigEndian(cell, 4);
    if (seconds == 0) {
      return "0000-00-00 00:00:00" + fraction(cell, digits);
    }
    LocalDateTime utc = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
    return utc.toLocalDate()
        + " "
        + clock(utc.getHour(), utc.getMinute(), utc.getSecond())
        + fraction(cell, digits);
  }

  /** The whole cell, fraction included, is one signed number offset by half its range. */
  static String time(ByteBuffer cell, int digits) {
    int fractionBits = 8 * (cell.remaining() - 3);
    long signed = bigEndian(cell, cell.remaining()) - (0x80_0000L << fractionBits);
    long magnitude = Math.abs(signed);
    return (signed < 0 ? "-" : "")
        + packedClock(magnitude >> fractionBits)
        + fraction(magnitude & ((1L << fractionBits) - 1), digits);
  }

  static long bigEndian(ByteBuffer cell, int bytes) {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value = (value << 8) | Byte.toUnsignedLong(cell.get());
    }
    return value;
  }

  private static String day(long year, long month, long day) {
    return padded(year, 4) + "-" + padded(month, 2) + "-" + padded(day, 2);
  }

  private static String packedClock(long packed) {
    return clock(packed >> 12, (packed >> 6) & 63, packed & 63);
  }

  private static String clock(long hour, long minute, long second) {
    return padded(hour, 2) + ":" + padded(minute, 2) + ":" + padded(second, 2);
  }

  private static String fraction(ByteBuffer rest, int digits) {
    return fraction(bigEndian(rest, rest.remaining()), digits);
  }

  private static String fraction(long stored, int digits) {
    return digits == 0
        ? ""
        : "." + padded(stored * MICROS_PER_UNIT[(digits + 1) / 2], 6).substring(0, digits);
  }

  private static String padded(long value, int width) {
    String digits = Long.toString(value);
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }
}
