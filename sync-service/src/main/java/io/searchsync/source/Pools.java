package io.searchsync.source;

import com.mysql.cj.jdbc.JdbcConnection;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.DriverDataSource;
import io.searchsync.config.Settings;
import io.searchsync.runtime.Failures;
import io.searchsync.runtime.Threads;
import io.searchsync.schema.SourceSession;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.IsolationLevelDataSourceAdapter;
import org.springframework.stereotype.Component;

/** Two pools, so that slow reads of the user's tables never keep the clock from ticking. */
@Component
public class Pools implements AutoCloseable {
  /** Work on a connection. */
  @FunctionalInterface
  public interface Read<T> {
    T from(Connection connection) throws SQLException;
  }

  private static final Logger log = LoggerFactory.getLogger(Pools.class);
  private static final Duration ANSWER = Duration.ofSeconds(15);
  private static final Duration LONGEST_READ = Duration.ofMinutes(10);

  private record Reading(JdbcConnection connection, long id, long sinceNanos) {
    void abort() {
      try {
        connection.abort(Runnable::run);
      } catch (SQLException e) {
        log.debug("The connection was closed already", e);
      }
    }
  }

  private final HikariDataSource control;
  private final HikariDataSource readers;
  private final Set<Reading> readings = ConcurrentHashMap.newKeySet();

  Pools(Mysql mysql, Settings settings) {

    // Gap locks would make claims and dead letters of different instances wait for each other.
    control = pool("control", mysql, 10, Connection.TRANSACTION_READ_COMMITTED);
    control.setCatalog(mysql.settings().controlSchema());
    readers =
        pool(
            "reader",
            mysql,
            5 * settings.write().inFlight() + 6,
            Connection.TRANSACTION_REPEATABLE_READ);
    // A snapshot that a lost connection leaves open blocks the user's DDL until the server hangs
    // up.
    readers.setConnectionInitSql(SourceSession.INIT_SQL + ", wait_timeout = 90");
    readers.setKeepaliveTime(TimeUnit.MINUTES.toMillis(1));

    readers.setAutoCommit(false);
    readers.setReadOnly(true);
  }

  /** Connects on first use. */
  private static HikariDataSource pool(String name, Mysql mysql, int size, int isolation) {
    // The pool's own setting is skipped while it equals the level of its first connection, though
    // the server's default may have changed since.
    var source = new IsolationLevelDataSourceAdapter();
    source.setTargetDataSource(
        new DriverDataSource(mysql.url(), null, mysql.properties(ANSWER), null, null));
    source.setIsolationLevel(isolation);
    var pool = new HikariDataSource();
    pool.setPoolName(name);
    pool.setDataSource(source);
    pool.setConnectionInitSql(SourceSession.INIT_SQL);
    pool.setMaximumPoolSize(size);
    pool.setMinimumIdle(1);
    pool.setConnectionTimeout(8000);
    pool.setValidationTimeout(2000);
    pool.setInitializationFailTimeout(-1);
    return pool;
  }

  public DataSource control() {
    return control;
  }

  /** Runs {@code read} in one read-only snapshot, which its first query fixes. */
  public <T> T snapshot(Read<T> read) {
    Reading reading = null;
    try (Connection connection = readers.getConnection()) {
      var physical = connection.unwrap(JdbcConnection.class);
      reading = new Reading(physical, physical.getId(), System.nanoTime());
      readings.add(reading);
      connection.setNetworkTimeout(Runnable::run, (int) LONGEST_READ.toMillis());
      return read.from(connection);
    } catch (SQLException e) {
      throw new Failures.Explained("MySQL: " + Failures.rootMessage(e), e);
    } finally {
      if (reading != null) {
        readings.remove(reading); // Only now, since the rollback waits for the server too.
      }
    }
  }

  /**
   * Ends the reads that wait for an answer on which the server is not working: the network has lost
   * it.
   */
  public void abortLostReads() throws SQLException {
    for (Reading reading : readings) {
      if (System.nanoTime() - reading.sinceNanos() > ANSWER.toNanos()
          && lost(reading)
          && readings.contains(reading)) {
        reading.abort();
      }
    }
  }

  /**
   * A proxy that speaks MySQL hands out ids of its own, and then the process list proves nothing.
   */
  private boolean lost(Reading reading) throws SQLException {
    try (Connection connection = control.getConnection();
        PreparedStatement query =
            connection.prepareStatement(
                "SELECT CONNECTION_ID() = ? AND NOT EXISTS (SELECT 1 FROM information_schema.PROCESSLIST WHERE ID = ? AND (COMMAND <> 'Sleep' OR TIME < ?))")) {
      query.setLong(1, connection.unwrap(JdbcConnection.class).getId());
      query.setLong(2, reading.id());
      query.setLong(3, ANSWER.toSeconds());
      try (ResultSet row = query.executeQuery()) {
        return row.next() && row.getBoolean(1);
      }
    }
  }

  /** Drops every connection, when the server has stopped answering or is no longer the primary. */
  public void reset() {
    for (HikariDataSource pool : List.of(control, readers)) {
      if (pool.getHikariPoolMXBean() != null) {
        pool.getHikariPoolMXBean().softEvictConnections();
      }
    }
    readings.forEach(Reading::abort);
  }

  /** Waits only briefly, since a pool's close waits for every attempt to connect. */
  @Override
  public void close() {
    CompletableFuture.runAsync(
            () -> {
              readers.close();
              control.close();
            },
            task -> Threads.named("pools-close").newThread(task).start())
        .completeOnTimeout(null, 1, TimeUnit.SECONDS)
        .join();
  }
}
