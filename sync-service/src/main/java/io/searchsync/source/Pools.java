package io.searchsync.source;

import com.zaxxer.hikari.HikariDataSource;
import io.searchsync.base.Threads;
import io.searchsync.config.Settings;
import io.searchsync.schema.SourceSession;
import io.searchsync.schema.catalog.LockWaitException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Connections to the source: snapshots of the user's tables, and a few for quick questions, which
 * no slow read can use up.
 */
@Component
public class Pools implements AutoCloseable {
  /** Work on a connection. */
  @FunctionalInterface
  public interface Read<T> {
    T from(Connection connection) throws SQLException;
  }

  static final Duration ANSWER = Duration.ofSeconds(15);
  static final Duration LONGEST_READ = Duration.ofMinutes(10);

  private final HikariDataSource questions;
  private final HikariDataSource readers;
  private final Readings readings;
  private final Mysql mysql;

  /** Shared with the pools of the replica that is scanned. */
  private static final ThreadLocal<BooleanSupplier> wanted =
      ThreadLocal.withInitial(() -> () -> true);

  private volatile boolean closed;

  Pools(Mysql mysql, Settings settings) {
    this.mysql = mysql;
    questions = mysql.pool("questions", 4, Connection.TRANSACTION_READ_COMMITTED);
    readers =
        mysql.pool(
            "reader", 5 * settings.write().inFlight() + 6, Connection.TRANSACTION_REPEATABLE_READ);
    // A snapshot that a lost connection leaves open blocks the user's DDL until the server hangs
    // up.
    readers.setConnectionInitSql(SourceSession.readerSql(LONGEST_READ) + ", wait_timeout = 90");
    readers.setKeepaliveTime(TimeUnit.MINUTES.toMillis(1));

    readers.setAutoCommit(false);
    readers.setReadOnly(true);
    readings = new Readings(questions, ANSWER);
  }

  /** For what the server says of itself, and never for the user's rows. */
  public JdbcClient.StatementSpec ask(String query) {
    return JdbcClient.create(questions).sql(query);
  }

  public <T> T ask(Read<T> question) {
    return on(questions, question);
  }

  <T> T on(DataSource pool, Read<T> work) {
    try (Connection connection = pool.getConnection()) {
      return work.from(connection);
    } catch (SQLException e) {
      throw mysql.failure(e);
    }
  }

  static void evict(HikariDataSource pool) {
    if (pool.getHikariPoolMXBean() != null) {
      pool.getHikariPoolMXBean().softEvictConnections();
    }
  }

  /**
   * Runs {@code read} in one read-only snapshot, which its first query fixes.
   *
   * @throws TableLocked once it has waited a second for a lock
   */
  public <T> T snapshot(Read<T> read) {
    Readings.Reading reading = null;
    try (Connection connection = readers.getConnection()) {
      reading = readings.begin(connection, wanted.get());
      if (closed) {
        throw new SQLException("the service is stopping");
      }
      connection.setNetworkTimeout(Runnable::run, (int) LONGEST_READ.toMillis());
      return read.from(connection);
    } catch (SQLException e) {
      throw e.getErrorCode() == LockWaitException.CODE ? new TableLocked(e) : mysql.failure(e);
    } finally {
      if (reading != null) {
        readings.end(reading); // Only now, since the rollback waits for the server too.
      }
    }
  }

  /**
   * Runs {@code work}, whose slow reads fail once {@code stillWanted} is false. That is asked on
   * another thread.
   */
  public void whileWanted(BooleanSupplier stillWanted, Runnable work) {
    wanted.set(stillWanted);
    try {
      work.run();
    } finally {
      wanted.remove();
    }
  }

  /** Ends the reads that nobody wants any more, and those whose answer the network has lost. */
  public void endUselessReads() throws SQLException {
    readings.endUseless();
  }

  /** Lets reads that are under way end, and gives later ones new connections. */
  void renew() {
    evict(questions);
    evict(readers);
  }

  /** Drops every connection, when the server has stopped answering or is no longer the primary. */
  void reset() {
    renew();
    List<Readings.Reading> hungUp = readings.hangUpAll();
    if (!hungUp.isEmpty()) {
      Threads.named("pools-reset").newThread(() -> readings.stopOnServer(hungUp)).start();
    }
  }

  /** Leaves no query running. Waits only briefly, since MySQL may be out of reach. */
  @Override
  public void close() {
    closed = true;
    Threads.briefly(
        "pools-close",
        () -> {
          readings.stopOnServer(readings.hangUpAll());
          readers.close();
          questions.close();
        });
  }
}
