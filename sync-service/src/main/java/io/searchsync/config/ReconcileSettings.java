package io.searchsync.config;

import java.time.Duration;
import java.util.Map;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param schedule when each index is reconciled: an interval after its last pass, a cron expression
 *     in UTC, or off
 * @param schedules the same for single indices, by name
 * @param rate documents a second that a pass may compare, or 0 for no limit
 * @param settleTime how long a table that was created anew, as by a restore, must stand still
 *     before passes repair from it
 */
public record ReconcileSettings(
    @DefaultValue("1h") String schedule,
    @DefaultValue Map<String, String> schedules,
    @DefaultValue("0") int rate,
    @DefaultValue("20s") Duration settleTime) {

  public ReconcileSettings {
    Require.between(rate, 0, Integer.MAX_VALUE, "rate");
    Require.atLeast(settleTime, Duration.ofSeconds(1), "settle-time");
    check("schedule", schedule);
    schedules.forEach((index, text) -> check("schedules." + index, text));
  }

  public Schedule of(String index) {
    return Schedule.parse(schedules.getOrDefault(index, schedule));
  }

  private static void check(String key, String text) {
    try {
      Schedule.parse(text);
    } catch (IllegalArgumentException e) {
      throw new Require.Violation(
          key,
          "is not a schedule (%s); set an interval such as 30m, a cron expression such as \"0 3 * * *\", or off"
              .formatted(e.getMessage()));
    }
  }
}
