package io.searchsync.schema.value;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/**
 * Turns MySQL's {@code 2031-04-05 06:07:08.123} into ISO 8601. An impossible date is null. A cell
 * that ends in Z is in UTC, whatever zone it is shown in.
 */
public final class Timestamps {
  private static final int DATE_LENGTH = 10;
  private static final int SECONDS_LENGTH = 19;
  private static final int NANOS_LENGTH = 29;
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss", Locale.ROOT);

  private Timestamps() {}

  public static boolean isPossible(byte[] cell) {
    int month = number(cell, 5, 7);
    int day = number(cell, 8, 10);
    return month >= 1
        && month <= 12
        && day >= 1
        && day <= Month.of(month).length(Year.isLeap(number(cell, 0, 4)));
  }

  public static void date(byte[] cell, JsonBuffer json) {
    if (isPossible(cell)) {
      json.put('"').put(cell).put('"');
    } else {
      json.put(JsonBuffer.NULL);
    }
  }

  public static void dateTime(byte[] cell, ZoneId zone, JsonBuffer json) {
    if (!isPossible(cell)) {
      json.put(JsonBuffer.NULL);
      return;
    }
    ZoneOffset offset = offset(cell, zone);
    json.put('"');
    if (offset.getTotalSeconds() % 60 == 0 && !isMarkedUtc(cell)) {
      json.put(cell, 0, DATE_LENGTH).put('T').put(cell, DATE_LENGTH + 1, SECONDS_LENGTH);
    } else {
      OffsetDateTime time = read(cell, zone);
      json.put(JsonBuffer.bytes(SECONDS.format(time)));
      offset = time.getOffset();
    }
    json.put(cell, SECONDS_LENGTH, end(cell)).put(JsonBuffer.bytes(offset.getId())).put('"');
  }

  /** A possible DATE, DATETIME or TIMESTAMP, on the zone's clock. */
  static OffsetDateTime read(byte[] cell, ZoneId zone) {
    ZoneOffset offset = offset(cell, zone);
    // The index refuses the seconds that old local offsets have, so they move into the time.
    // Rounding up moves it forward, never out of the year 0.
    int seconds = offset.getTotalSeconds();
    return wallClock(cell)
        .atOffset(isMarkedUtc(cell) ? ZoneOffset.UTC : offset)
        .withOffsetSameInstant(ZoneOffset.ofTotalSeconds(seconds + Math.floorMod(-seconds, 60)));
  }

  static boolean isMarkedUtc(byte[] cell) {
    return cell[cell.length - 1] == 'Z';
  }

  static LocalDateTime wallClock(byte[] cell) {
    LocalDate day = LocalDate.of(number(cell, 0, 4), number(cell, 5, 7), number(cell, 8, 10));
    if (cell.length == DATE_LENGTH) {
      return day.atStartOfDay();
    }
    int nanos = number(cell, SECONDS_LENGTH + 1, end(cell));
    for (int at = end(cell); at < NANOS_LENGTH; at++) {
      nanos *= 10;
    }
    return day.atTime(number(cell, 11, 13), number(cell, 14, 16), number(cell, 17, 19), nanos);
  }

  /** A time that the zone skipped or passed twice has the offset from before the change. */
  private static ZoneOffset offset(byte[] cell, ZoneId zone) {
    if (zone instanceof ZoneOffset fixed) {
      return fixed;
    }
    return isMarkedUtc(cell)
        ? zone.getRules().getOffset(wallClock(cell).toInstant(ZoneOffset.UTC))
        : zone.getRules().getOffset(wallClock(cell));
  }

  private static int end(byte[] cell) {
    return isMarkedUtc(cell) ? cell.length - 1 : cell.length;
  }

  private static int number(byte[] cell, int from, int to) {
    int value = 0;
    for (int i = from; i < to; i++) {
      value = value * 10 + cell[i] - '0';
    }
    return value;
  }
}
