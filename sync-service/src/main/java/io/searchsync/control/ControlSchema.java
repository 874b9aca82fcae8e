package io.searchsync.control;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.flywaydb.core.Flyway;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The service's own schema. Only this package runs SQL on it, and each table has one class that
 * writes to it.
 */
@Component
public class ControlSchema {
  private final StateStore store;
  private final JdbcTemplate template;
  private final JdbcClient sql;
  private final TransactionTemplate transactions;

  /** Set while the thread is in a transaction. */
  private static final ThreadLocal<Set<Runnable>> afterCommit = new ThreadLocal<>();

  private volatile String installation = "";
  private volatile String serverIdentitySql = "";

  ControlSchema(StateStore store) {
    this.store = store;
    template = new JdbcTemplate(store.connections(), true);
    sql = JdbcClient.create(template);
    transactions = new TransactionTemplate(new DataSourceTransactionManager(store.connections()));
  }

  /** Creates or upgrades the tables. Comes before any other use of this class. */
  public void migrate() {
    Flyway.configure()
        .dataSource(store.connections())
        .locations("classpath:db/control")
        .load()
        .migrate();
    installation = sql("SELECT name FROM installation").query(String.class).single();
    boolean mariadb = sql("SELECT VERSION()").query(String.class).single().contains("MariaDB");
    serverIdentitySql = mariadb ? "CAST(@@server_id AS CHAR)" : "@@server_uuid";
  }

  public String name() {
    return store.schema();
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

  JdbcClient.StatementSpec sql(String statement) {
    return sql.sql(statement);
  }

  <T> T withConnection(ConnectionCallback<T> work) {
    return requireNonNull(template.execute(work));
  }

  /** Joins the calling thread's transaction, if it has one. */
  public <T> T transaction(Supplier<T> work) {
    if (afterCommit.get() != null) {
      return work.get();
    }
    var actions = new LinkedHashSet<Runnable>();
    afterCommit.set(actions);
    T result;
    try {
      result = commit(work);
    } finally {
      afterCommit.remove();
    }
    actions.forEach(Runnable::run);
    return result;
  }

  private <T> T commit(Supplier<T> work) {
    return requireNonNull(
        transactions.execute(
            status -> {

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
   * Runs {@code action} once when this thread's transaction has committed, or at once if it has
   * none.
   */
  void afterCommit(Runnable action) {
    Set<Runnable> actions = afterCommit.get();
    if (actions == null) {
      action.run();
    } else {
      actions.add(action);
    }
  }

  /** The key that this thread's transaction has just generated. */
  long insertedId() {
    return sql("SELECT LAST_INSERT_ID()").query(Long.class).single();
  }

  static Instant instant(ResultSet row, String column) throws SQLException {
    return row.getObject(column, LocalDateTime.class).toInstant(ZoneOffset.UTC);
  }
}
