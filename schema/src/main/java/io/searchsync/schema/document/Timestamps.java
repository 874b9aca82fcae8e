package io.searchsync.schema.document;

import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Turns MySQL's {@code 2031-04-05 06:07:08.123} into ISO 8601. An impossible date is null. */
final class Timestamps {
  private static final int DATE_LENGTH = 10;
  private static final int SECONDS_LENGTH = 19;
  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss", Locale.ROOT);

  private Timestamps() {}

  static boolean isPossible(byte[] cell) {
    int month = number(cell, 5, 7);
    int day = number(cell, 8, 10);
    return month >= 1
        && month <= 12
        && day >= 1
        && day <= Month.of(month).length(Year.isLeap(number(cell, 0, 4)));
  }

  static void date(byte[] cell, JsonBuffer json) {
    if (isPossible(cell)) {
      json.put('"').put(cell).put('"');
    } else {
      json.put(JsonBuffer.NULL);
    }
  }

  /** A time that the zone skipped or passed twice has the offset from before the change. */
  static void dateTime(byte[] cell, ZoneId zone, JsonBuffer json) {
    if (!isPossible(cell)) {
      json.put(JsonBuffer.NULL);
      return;
    }
    ZoneOffset offset =
        zone instanceof ZoneOffset fixed ? fixed : zone.getRules().getOffset(local(cell));
    // The index refuses the seconds that old local offsets have, so they move into the time.
    // Rounding up moves it forward, never out of the year 0.
    int odd = Math.floorMod(-offset.getTotalSeconds(), 60);
    json.put('"');
    if (odd == 0) {
      json.put(cell, 0, DATE_LENGTH).put('T').put(cell, DATE_LENGTH + 1, SECONDS_LENGTH);
    } else {
      json.put(JsonBuffer.bytes(SECONDS.format(local(cell).plusSeconds(odd))));
      offset = ZoneOffset.ofTotalSeconds(offset.getTotalSeconds() + odd);
    }
    json.put(cell, SECONDS_LENGTH, cell.length).put(JsonBuffer.bytes(offset.getId())).put('"');
  }

  private static LocalDateTime local(byte[] cell) {
    return LocalDateTime.of(
        number(cell, 0, 4),
        number(cell, 5, 7),
        number(cell, 8, 10),
        number(cell, 11, 13),
        number(cell, 14, 16),
        number(cell, 17, 19));
  }

  private static int number(byte[] cell, int from, int to) {
    int value = 0;
    for (int i = from; i < to; i++) {
      value = value * 10 + cell[i] - '0';
    }
    return value;
  }
}
