package io.searchsync.config;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Optional;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.scheduling.support.CronExpression;

/** When something recurs: after an interval, by a cron expression in UTC, or never. */
@FunctionalInterface
public interface Schedule {
  /** The next time, given the last one. */
  Optional<Instant> after(Instant last);

  /**
   * @throws IllegalArgumentException saying what is wrong with the text
   */
  static Schedule parse(String text) {
    String plain = text.strip();
    // YAML reads a bare `off` as false.
    if (plain.equalsIgnoreCase("off") || plain.equals("false")) {
      return last -> Optional.empty();
    }
    int fields = plain.split("\\s+", -1).length;
    if (fields > 1 || plain.startsWith("@")) {
      CronExpression cron = CronExpression.parse(fields == 5 ? "0 " + plain : plain);
      Schedule schedule =
          last ->
              Optional.ofNullable(cron.next(last.atZone(ZoneOffset.UTC)))
                  .map(java.time.ZonedDateTime::toInstant);
      if (schedule.after(Instant.EPOCH).isEmpty()) {
        throw new IllegalArgumentException("that day never comes");
      }
      return schedule;
    }
    Duration interval = DurationStyle.detectAndParse(plain);
    if (plain.matches("\\d+") || interval.toSeconds() < 1 || interval.toDays() > 3650) {
      throw new IllegalArgumentException(
          "an interval needs a unit, and must lie between 1s and 3650d");
    }
    return last -> Optional.of(last.plus(interval));
  }
}
