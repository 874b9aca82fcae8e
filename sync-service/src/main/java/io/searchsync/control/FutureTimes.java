package io.searchsync.control;

import static java.util.stream.Collectors.joining;

import io.searchsync.base.Chore;
import io.searchsync.config.Settings;
import java.time.Duration;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Brings back to the present the times that were stored while MySQL's clock was ahead. Whatever
 * waits for one of them would otherwise wait until the clock got there again.
 */
@Component
class FutureTimes implements Chore {
  private static final Logger log = LoggerFactory.getLogger(FutureTimes.class);

  /** More than any task's delay, and than a clock's ordinary corrections. */
  private static final Duration SLACK = Duration.ofSeconds(5);

  /** What a job's rate asks for after a page from each of many workers. */
  private static final Duration LONGEST_THROTTLE = Duration.ofMinutes(1);

  private final ControlSchema control;
  private final Indices indices;
  private final Duration longestRetry;

  FutureTimes(ControlSchema control, Indices indices, Settings settings) {
    this.control = control;
    this.indices = indices;
    longestRetry = settings.deadLetters().retryEvery().plus(SLACK);
  }

  @Override
  public String activity() {
    return "following MySQL's clock";
  }

  @Override
  public Duration rest() {
    return Duration.ofSeconds(2);
  }

  @Override
  public boolean onEveryInstance() {
    return true;
  }

  @Override
  public void run() {
    bringBack("instance", "TRUE", SLACK, "seen_at");
    bringBack("capture", "TRUE", SLACK, "moved_at");
    bringBack("task", "TRUE", SLACK, "not_before");
    bringBack("job", "state = 'RUNNING'", LONGEST_THROTTLE, "next_at");
    bringBack("debt", "TRUE", SLACK, "since");
    bringBack("last_pass", "TRUE", SLACK, "due_from", "rest_until");
    bringBack("generation", "TRUE", SLACK, "state_since");
    bringBack("generation", "TRUE", SLACK, "created_at");
    for (Generation generation : indices.currentGenerations()) {
      // For one generation at a time, the table's index gives the latest without a scan.
      bringBack("dead_letter", "generation = " + generation.id(), longestRetry, "retry_at");
    }
  }

  /**
   * @param furthest how far ahead the first column can rightly be
   * @param columns those after the first are written together with it
   */
  private void bringBack(String table, String rows, Duration furthest, String... columns) {
    String ahead = " > UTC_TIMESTAMP(3) + INTERVAL " + furthest.toSeconds() + " SECOND";
    String any = "SELECT IFNULL(MAX(%s)%s, FALSE) FROM %s WHERE %s";
    if (control.sql(any.formatted(columns[0], ahead, table, rows)).query(Boolean.class).single()) {
      String present =
          Stream.of(columns).map(column -> column + " = UTC_TIMESTAMP(3)").collect(joining(", "));
      control
          .sql(
              "UPDATE %s SET %s WHERE %s AND %s"
                  .formatted(table, present, rows, columns[0] + ahead))
          .update();
      log.info(
          "{}.{} lay too far ahead of MySQL's clock, and is now the present", table, columns[0]);
    }
  }
}
