package io.searchsync.source;

import com.mysql.cj.jdbc.JdbcConnection;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The reads that are under way, so that they can be ended here and on the server. */
final class Readings {
  private static final Logger log = LoggerFactory.getLogger(Readings.class);

  /** A younger read is not worth a question. */
  private static final Duration SLOW = Duration.ofMillis(500);

  /**
   * @param id of its session on the server
   */
  record Reading(JdbcConnection connection, long id, long sinceNanos, BooleanSupplier wanted) {
    boolean olderThan(Duration age) {
      return System.nanoTime() - sinceNanos > age.toNanos();
    }

    void hangUp() {
      try {
        connection.abort(Runnable::run);
      } catch (SQLException e) {
        log.debug("The connection was closed already", e);
      }
    }
  }

  private final DataSource questions;
  private final Duration answer;
  private final Set<Reading> open = ConcurrentHashMap.newKeySet();

  /**
   * @param answer how long an idle server may take to be heard
   */
  Readings(DataSource questions, Duration answer) {
    this.questions = questions;
    this.answer = answer;
  }

  Reading begin(Connection connection, BooleanSupplier wanted) throws SQLException {
    var physical = connection.unwrap(JdbcConnection.class);
    var reading = new Reading(physical, physical.getId(), System.nanoTime(), wanted);
    open.add(reading);
    return reading;
  }

  void end(Reading reading) {
    open.remove(reading);
  }

  /** Ends the reads that nobody wants any more, and those whose answer the network has lost. */
  void endUseless() throws SQLException {
    for (Reading reading : open) {
      if (reading.olderThan(SLOW)
          && (!reading.wanted().getAsBoolean() || (reading.olderThan(answer) && lost(reading)))
          && open.contains(reading)) {
        reading.hangUp();
        stopOnServer(List.of(reading));
      }
    }
  }

  /** Gives the reads that it has ended, for {@link #stopOnServer}. */
  List<Reading> hangUpAll() {
    List<Reading> all = List.copyOf(open);
    all.forEach(Reading::hangUp);
    return all;
  }

  /**
   * MySQL notices that a client has gone only when it next sends to it. After a failover the id may
   * be another session's, so only one that looks like a reader's is ended.
   */
  void stopOnServer(List<Reading> hungUp) {
    for (Reading reading : hungUp) {
      try {
        if (processList(
            "EXISTS",
            reading,
            "USER = SUBSTRING_INDEX(USER(), '@', 1) AND DB IS NULL AND COMMAND = 'Query'")) {
          try (Connection connection = questions.getConnection();
              Statement statement = connection.createStatement()) {
            statement.execute("KILL QUERY " + reading.id());
          }
        }
      } catch (SQLException e) {
        log.debug("The query has ended by itself, or MySQL is out of reach", e);
      }
    }
  }

  private boolean lost(Reading reading) throws SQLException {
    return processList(
        "NOT EXISTS", reading, "(COMMAND <> 'Sleep' OR TIME < " + answer.toSeconds() + ")");
  }

  /**
   * Tests the read's session. False behind a proxy that speaks MySQL: that hands out ids of its
   * own, and then the process list proves nothing.
   */
  private boolean processList(String test, Reading reading, String condition) throws SQLException {
    try (Connection connection = questions.getConnection();
        PreparedStatement query =
            connection.prepareStatement(
                "SELECT CONNECTION_ID() = ? AND %s (SELECT 1 FROM information_schema.PROCESSLIST WHERE ID = ? AND %s)"
                    .formatted(test, condition))) {
      query.setLong(1, connection.unwrap(JdbcConnection.class).getId());
      query.setLong(2, reading.id());
      try (ResultSet row = query.executeQuery()) {
        return row.next() && row.getBoolean(1);
      }
    }
  }
}
