package io.searchsync.source;

import com.zaxxer.hikari.HikariDataSource;
import io.searchsync.config.Settings;
import io.searchsync.runtime.Failures;
import io.searchsync.schema.SourceSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.springframework.stereotype.Component;

/** Two pools, so that slow reads of the user's tables never keep the clock from ticking. */
@Component
public class Pools implements AutoCloseable {
  /** Work on a connection. */
  @FunctionalInterface
  public interface Read<T> {
    T from(Connection connection) throws SQLException;
  }

  private final HikariDataSource control;
  private final HikariDataSource readers;
  private final Set<Connection> reading = ConcurrentHashMap.newKeySet();

  Pools(Mysql mysql, Settings settings) {
    control = pool("control", mysql, Duration.ofSeconds(15), 10);
    control.setCatalog(mysql.settings().controlSchema());
    // Gap locks would make claims and dead letters of different instances wait for each other.
    control.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
    readers = pool("reader", mysql, Duration.ofMinutes(10), 5 * settings.write().inFlight() + 6);
    readers.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
    readers.setAutoCommit(false);
    readers.setReadOnly(true);
  }

  /** Connects on first use. */
  private static HikariDataSource pool(String name, Mysql mysql, Duration socketTimeout, int size) {
    var pool = new HikariDataSource();
    pool.setPoolName(name);
    pool.setJdbcUrl(mysql.url());
    pool.setDataSourceProperties(mysql.properties(socketTimeout));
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
    try (Connection connection = readers.getConnection()) {
      Connection physical = connection.unwrap(Connection.class);
      reading.add(physical);
      try {
        return read.from(connection);
      } finally {
        reading.remove(physical);
      }
    } catch (SQLException e) {
      throw new Failures.Explained("MySQL: " + Failures.rootMessage(e), e);
    }
  }

  /**
   * Drops every connection, when the server has stopped answering or is no longer the primary.
   * Reads have a long timeout, and would otherwise sit on a dead socket.
   */
  public void reset() throws SQLException {
    for (HikariDataSource pool : List.of(control, readers)) {
      if (pool.getHikariPoolMXBean() != null) {
        pool.getHikariPoolMXBean().softEvictConnections();
      }
    }
    for (Connection connection : reading) {
      connection.abort(Runnable::run);
    }
  }

  @Override
  public void close() {
    readers.close();
    control.close();
  }
}
