package io.searchsync.schema.sql;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * SQL that moves a date and time between UTC and a zone. It spells out the zone's offsets, since
 * many servers have no zone tables, and the others' may differ from those that documents are
 * written by.
 */
final class ZoneShift {
  /** The last whole year that any server's TIMESTAMP holds. Later times keep its last offset. */
  static final int LAST_YEAR = 2105;

  /** What TO_SECONDS gives for the start of 1970. */
  private static final long EPOCH = 62_167_219_200L;

  private static final Instant END =
      LocalDate.of(LAST_YEAR + 1, 1, 1).atStartOfDay().toInstant(ZoneOffset.UTC);

  private ZoneShift() {}

  static String fromUtc(String sql, ZoneId zone) {
    return shift(
        sql, "+", zone, change -> LocalDateTime.ofInstant(change.getInstant(), ZoneOffset.UTC));
  }

  /** A time that the zone skipped or passed twice has the offset from before the change. */
  static String toUtc(String sql, ZoneId zone) {
    return shift(
        sql,
        "-",
        zone,
        change -> Collections.max(List.of(change.getDateTimeBefore(), change.getDateTimeAfter())));
  }

  /**
   * @param from the first time, on the clock of {@code sql}, that has a change's new offset
   */
  private static String shift(
      String sql, String sign, ZoneId zone, Function<ZoneOffsetTransition, LocalDateTime> from) {
    String time = "TIMESTAMP(" + sql + ")";
    if (zone.normalized().equals(ZoneOffset.UTC)) {
      return time;
    }
    List<ZoneOffsetTransition> changes = changes(zone);
    String seconds =
        changes.isEmpty()
            ? String.valueOf(zone.getRules().getOffset(END).getTotalSeconds())
            : "CAST(ELT(INTERVAL(TO_SECONDS(%s), %s) + 1, %s, %s) AS SIGNED)"
                .formatted(
                    time,
                    list(
                        changes,
                        change -> EPOCH + from.apply(change).toEpochSecond(ZoneOffset.UTC)),
                    changes.get(0).getOffsetBefore().getTotalSeconds(),
                    list(changes, change -> change.getOffsetAfter().getTotalSeconds()));
    // Arithmetic makes NULL of a zero date, which a condition may be looking for.
    return "COALESCE(%1$s %2$s INTERVAL %3$s SECOND, %1$s)".formatted(time, sign, seconds);
  }

  private static List<ZoneOffsetTransition> changes(ZoneId zone) {
    return Stream.iterate(
            zone.getRules().nextTransition(Instant.MIN),
            Objects::nonNull,
            change -> zone.getRules().nextTransition(change.getInstant()))
        .takeWhile(change -> change.getInstant().isBefore(END))
        .toList();
  }

  private static String list(
      List<ZoneOffsetTransition> changes, Function<ZoneOffsetTransition, Number> number) {
    return changes.stream().map(number).map(String::valueOf).collect(joining(","));
  }
}
