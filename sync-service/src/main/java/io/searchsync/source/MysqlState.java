package io.searchsync.source;

import com.zaxxer.hikari.HikariDataSource;
import io.searchsync.base.Failures;
import io.searchsync.base.Threads;
import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.StateSettings;
import io.searchsync.control.StateStore;
import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.Catalog;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** Keeps the control schema on a MySQL server, which may be the source. */
final class MysqlState implements StateStore {
  private final StateSettings.Store kind;
  private final ConfigFile config;
  private final Mysql server;
  private final String schema;
  private final HikariDataSource pool;
  private volatile String serverSql = "";

  MysqlState(StateSettings.Store kind, ConfigFile config, Mysql server) {
    this.kind = kind;
    this.config = config;
    this.server = server;
    schema = config.settings().mysql().controlSchema();
    // Gap locks would make claims and dead letters of different instances wait for each other.
    pool = server.pool("state", 10, Connection.TRANSACTION_READ_COMMITTED);
    pool.setCatalog(schema);
  }

  @Override
  public StateSettings.Store kind() {
    return kind;
  }

  @Override
  public DataSource connections() {
    return pool;
  }

  @Override
  public boolean exists() {
    try (Connection connection = server.connectNow()) {
      return !new Catalog(connection, schema).tableNames(schema).isEmpty();
    } catch (SQLException e) {
      throw server.failure(e);
    }
  }

  @Override
  public void migrate() {
    try (Connection connection = server.connect();
        Statement statement = connection.createStatement()) {
      List<String> problems = new StateChecks(config, server.login(), connection).problems();
      if (!problems.isEmpty()) {
        throw new BadInputException(problems);
      }
      serverSql = Flavor.of(connection).serverSql();
      try {
        statement.execute("CREATE DATABASE IF NOT EXISTS " + Sql.quote(schema));
        Flyway.configure().dataSource(pool).locations("classpath:db/control").load().migrate();
      } catch (SQLException | FlywayException e) {
        refuseIfMisconfigured(connection, e);
        throw e;
      }
    } catch (SQLException e) {
      throw server.failure(e);
    }
  }

  private void refuseIfMisconfigured(Connection connection, Exception failure) throws SQLException {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException refusal) {
        if (Account.denied(refusal)) {
          throw new BadInputException(
              new StateChecks(config, server.login(), connection).mayNotWrite());
        }
        return;
      }
    }
    throw new BadInputException(
        "%s: the schema %s cannot be brought up to date: %s If it is not searchsync's own, name an empty or new schema."
            .formatted(
                config.place("mysql.control-schema"), schema, Failures.rootMessage(failure)));
  }

  @Override
  public String reword(String statement) {
    return statement;
  }

  @Override
  public String serverSql() {
    return serverSql;
  }

  /** If this process freezes with rows locked, the server hangs up and others can go on. */
  @Override
  public String openingSql() {
    return "SET SESSION wait_timeout = 8";
  }

  @Override
  public Optional<String> closingSql() {
    return Optional.of("SET SESSION wait_timeout = DEFAULT");
  }

  @Override
  public void reconnect() {
    Pools.evict(pool);
  }

  @Override
  public String toString() {
    return "the control schema %s at %s".formatted(schema, server.login().address());
  }

  @Override
  public void close() {
    Threads.briefly("state-close", pool::close);
  }
}
