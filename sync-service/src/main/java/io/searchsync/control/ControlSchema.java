package io.searchsync.control;

import static java.util.Objects.requireNonNull;

import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.base.Failures;
import io.searchsync.schema.Sql;
import io.searchsync.source.Pools;
import io.searchsync.source.ServerChecks;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.function.Supplier;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The service's own schema on the source server. */
@Component
public class ControlSchema {
  private final Pools pools;
  private final ServerChecks checks;
  private final ConfigFile config;
  private final JdbcTemplate template;
  private final JdbcClient sql;
  private final TransactionTemplate transactions;
  private volatile String installation = "";
  private volatile String serverIdentitySql = "";

  ControlSchema(Pools pools, ServerChecks checks, ConfigFile config) {
    this.pools = pools;
    this.checks = checks;
    this.config = config;
    template = new JdbcTemplate(pools.control(), true);
    sql = JdbcClient.create(template);
    transactions = new TransactionTemplate(new DataSourceTransactionManager(pools.control()));
  }

  /** Creates or upgrades the schema. Comes before any other use of this class. */
  public void migrate(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE IF NOT EXISTS " + Sql.quote(name()));
      Flyway.configure()
          .dataSource(pools.control())
          .locations("classpath:db/control")
          .load()
          .migrate();
    } catch (SQLException | FlywayException e) {
      refuseIfMisconfigured(connection, e);
      throw e;
    }
    claimFor(config.settings().mysql().database());
    installation = sql.sql("SELECT name FROM installation").query(String.class).single();
    boolean mariadb = connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
    serverIdentitySql = mariadb ? "CAST(@@server_id AS CHAR)" : "@@server_uuid";
  }

  /** Definitions name tables without their database, so they must never be read against another. */
  private void claimFor(String database) {
    sql.sql("UPDATE installation SET source_database = ? WHERE source_database IS NULL")
        .param(database)
        .update();
    String owner = sql.sql("SELECT source_database FROM installation").query(String.class).single();
    if (!owner.equals(database)) {
      throw new BadInputException(
          "%s: the schema %s belongs to an installation that syncs the database %s, and this one syncs %s. Set mysql.control-schema to a schema of its own."
              .formatted(config.place("mysql.database"), name(), owner, database));
    }
  }

  private void refuseIfMisconfigured(Connection connection, Exception failure) throws SQLException {
    String place = config.place("mysql.control-schema");
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException refusal) {
        if (ServerChecks.denied(refusal)) {
          throw new BadInputException(
              "%s: the MySQL account may not write to the schema %s, where searchsync keeps its state. %s"
                  .formatted(place, name(), checks.controlGrantCure(connection)));
        }
        return;
      }
    }
    throw new BadInputException(
        "%s: the schema %s cannot be brought up to date: %s If it is not searchsync's own, name an empty or new schema."
            .formatted(place, name(), Failures.rootMessage(failure)));
  }

  public String name() {
    return config.settings().mysql().controlSchema();
  }

  public String installation() {
    return installation;
  }

  /** An SQL expression that differs between the servers of a replication topology. */
  public String serverIdentitySql() {
    return serverIdentitySql;
  }

  /** An SQL condition on the clock's row: that this server made its last tick. */
  public String onServerSql() {
    return "server = CONVERT(" + serverIdentitySql + " USING utf8mb4) COLLATE utf8mb4_bin";
  }

  public JdbcClient.StatementSpec sql(String statement) {
    return sql.sql(statement);
  }

  public <T> T withConnection(ConnectionCallback<T> work) {
    return requireNonNull(template.execute(work));
  }

  /** Joins the calling thread's transaction, if it has one. */
  public <T> T transaction(Supplier<T> work) {
    return requireNonNull(
        transactions.execute(
            status -> {
              if (!status.isNewTransaction()) {
                return work.get();
              }
              // If this process freezes with rows locked, the server hangs up and others can go on.
              template.execute("SET SESSION wait_timeout = 8");
              TransactionSynchronizationManager.registerSynchronization(
                  new TransactionSynchronization() {
                    @Override
                    public void afterCompletion(
                        int outcome) { // Not sooner: the COMMIT too can be lost.
                      template.execute("SET SESSION wait_timeout = DEFAULT");
                    }
                  });
              return work.get();
            }));
  }

  public void transaction(Runnable work) {
    transaction(
        () -> {
          work.run();
          return true;
        });
  }

  /**
   * Runs {@code action} once this thread's transaction has committed, or at once if it has none.
   */
  public void afterCommit(Runnable action) {
    if (!TransactionSynchronizationManager.isSynchronizationActive()) {
      action.run();
      return;
    }
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void afterCommit() {
            action.run();
          }
        });
  }

  /** The key that this thread's transaction has just generated. */
  public long insertedId() {
    return sql("SELECT LAST_INSERT_ID()").query(Long.class).single();
  }

  public static Instant instant(ResultSet row, String column) throws SQLException {
    return row.getObject(column, LocalDateTime.class).toInstant(ZoneOffset.UTC);
  }
}
