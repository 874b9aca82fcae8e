package io.searchsync.source;

import com.zaxxer.hikari.HikariDataSource;
import io.searchsync.base.Failures;
import io.searchsync.base.Threads;
import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.StateStore;
import io.searchsync.schema.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import javax.sql.DataSource;
import org.flywaydb.core.api.FlywayException;
import org.springframework.stereotype.Component;

/**
 * Keeps the control schema on the source server, where its commits pass in the same binlog as the
 * user's.
 */
@Component
public class StateOnSource implements StateStore, AutoCloseable {
  private final ConfigFile config;
  private final ServerChecks checks;
  private final HikariDataSource pool;

  StateOnSource(ConfigFile config, Mysql mysql, ServerChecks checks) {
    this.config = config;
    this.checks = checks;
    // Gap locks would make claims and dead letters of different instances wait for each other.
    pool = mysql.pool("state", 10, Connection.TRANSACTION_READ_COMMITTED);
    pool.setCatalog(mysql.settings().controlSchema());
  }

  @Override
  public DataSource connections() {
    return pool;
  }

  @Override
  public String schema() {
    return config.settings().mysql().controlSchema();
  }

  /** Creates the schema if need be, and migrates it. */
  public void setUp(Connection connection, ControlSchema control) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE IF NOT EXISTS " + Sql.quote(schema()));
      control.migrate();
    } catch (SQLException | FlywayException e) {
      refuseIfMisconfigured(connection, e);
      throw e;
    }
  }

  private void refuseIfMisconfigured(Connection connection, Exception failure) throws SQLException {
    String place = config.place("mysql.control-schema");
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException refusal) {
        if (ServerChecks.denied(refusal)) {
          throw new BadInputException(
              "%s: the MySQL account may not write to the schema %s, where searchsync keeps its state. %s"
                  .formatted(place, schema(), checks.controlGrantCure(connection)));
        }
        return;
      }
    }
    throw new BadInputException(
        "%s: the schema %s cannot be brought up to date: %s If it is not searchsync's own, name an empty or new schema."
            .formatted(place, schema(), Failures.rootMessage(failure)));
  }

  /** Asked on the connections that tick, since after a failover others may lead elsewhere. */
  List<String> settingProblems() {
    return Pools.on(pool, checks::settingProblems);
  }

  Binlog.Head binlogEnd() {
    return Pools.on(pool, Binlog::head);
  }

  void reset() {
    Pools.evict(pool);
  }

  @Override
  public void close() {
    Threads.briefly("state-close", pool::close);
  }
}
