package io.searchsync.source;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.DriverDataSource;
import io.searchsync.config.Settings;
import io.searchsync.base.Failures;
import io.searchsync.base.Threads;
import io.searchsync.schema.SourceSession;
import io.searchsync.schema.catalog.LockWaitException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;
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

  private static final Duration ANSWER = Duration.ofSeconds(15);
  static final Duration LONGEST_READ = Duration.ofMinutes(10);

  private final HikariDataSource control;
  private final HikariDataSource readers;
  private final Readings readings;
  private final ThreadLocal<BooleanSupplier> wanted = ThreadLocal.withInitial(() -> () -> true);
  private volatile boolean closed;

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
    readers.setConnectionInitSql(SourceSession.readerSql(LONGEST_READ) + ", wait_timeout = 90");
    readers.setKeepaliveTime(TimeUnit.MINUTES.toMillis(1));

    readers.setAutoCommit(false);
    readers.setReadOnly(true);
    readings = new Readings(control, ANSWER);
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
      throw e.getErrorCode() == LockWaitException.CODE
          ? new TableLocked(e)
          : new Failures.Explained("MySQL: " + Failures.rootMessage(e), e);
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

  /** Drops every connection, when the server has stopped answering or is no longer the primary. */
  public void reset() {
    for (HikariDataSource pool : List.of(control, readers)) {
      if (pool.getHikariPoolMXBean() != null) {
        pool.getHikariPoolMXBean().softEvictConnections();
      }
    }
    List<Readings.Reading> hungUp = readings.hangUpAll();
    if (!hungUp.isEmpty()) {
      Threads.named("pools-reset").newThread(() -> readings.stopOnServer(hungUp)).start();
    }
  }

  /** Leaves no query running. Waits only briefly, since MySQL may be out of reach. */
  @Override
  public void close() {
    closed = true;
    CompletableFuture.runAsync(
            () -> {
              readings.stopOnServer(readings.hangUpAll());
              readers.close();
              control.close();
            },
            task -> Threads.named("pools-close").newThread(task).start())
        .completeOnTimeout(null, 2, TimeUnit.SECONDS)
        .join();
  }
}
