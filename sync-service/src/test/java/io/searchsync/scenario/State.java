package io.searchsync.scenario;

import io.searchsync.ops.driver.Service;
import io.searchsync.ops.servers.SqlSession;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** A service's control schema, in either kind of store, for tests that watch or steer it. */
public record State(Service service) {
  /** A time, as an SQL literal that both stores take. */
  public static String fromNow(Duration ahead) {
    return DateTimeFormatter.ofPattern("''uuuu-MM-dd HH:mm:ss.SSS''", Locale.ROOT)
        .format(Instant.now().plus(ahead).atOffset(ZoneOffset.UTC));
  }

  /** One statement. */
  public void execute(String sql, Object... values) {
    try (SqlSession session = service.state()) {
      session.execute(sql, values);
    }
  }

  public List<String> strings(String query, Object... values) {
    try (SqlSession session = service.state()) {
      return session.strings(query, values);
    }
  }

  public long number(String query, Object... values) {
    return Long.parseLong(strings(query, values).get(0));
  }

  /**
   * Makes writes fail with that message, until the trigger is dropped.
   *
   * @param writes as in "UPDATE ON job"
   */
  public void refuse(String trigger, String writes, String condition, String message) {
    execute(
        (service.hasEmbeddedState()
                ? "CREATE TRIGGER %s BEFORE %s FOR EACH ROW WHEN %s BEGIN SELECT RAISE(ABORT, '%s'); END"
                : "CREATE TRIGGER %s BEFORE %s FOR EACH ROW IF %s THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = '%s'; END IF")
            .formatted(trigger, writes, condition, message));
  }
}
