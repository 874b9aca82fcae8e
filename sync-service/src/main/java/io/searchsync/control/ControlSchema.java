package io.searchsync.control;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.support.SQLExceptionTranslator;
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
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final StateStore store;
  private final JdbcTemplate template;
  private final JdbcClient sql;
  private final TransactionTemplate transactions;

  /** Set while the thread is in a transaction. */
  private static final ThreadLocal<Set<Runnable>> afterCommit = new ThreadLocal<>();

  private volatile String installation = "";

  ControlSchema(StateStore store) {
    this.store = store;
    template = new JdbcTemplate(store.connections(), true);
    SQLExceptionTranslator usual = template.getExceptionTranslator();
    template.setExceptionTranslator(
        (task, statement, failure) ->
            EmbeddedState.isDuplicateKey(failure)
                ? new DuplicateKeyException(task, failure)
                : usual.translate(task, statement, failure));
    sql = JdbcClient.create(template);
    transactions = new TransactionTemplate(new DataSourceTransactionManager(store.connections()));
  }

  /** Creates or upgrades the tables. Comes before any other use of this class. */
  public void migrate() {
    store.migrate();
    readInstallation();
  }

  /** Only while starting: afterwards another name means another installation's state. */
  public void readInstallation() {
    installation = sql("SELECT name FROM installation").query(String.class).single();
  }

  public StateStore store() {
    return store;
  }

  public String installation() {
    return installation;
  }

  JdbcClient.StatementSpec sql(String statement) {
    return sql.sql(store.reword(statement));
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
              template.execute(store.openingSql());
              TransactionSynchronizationManager.registerSynchronization(
                  new TransactionSynchronization() {
                    @Override
                    public void afterCompletion(
                        int outcome) { // Not sooner: the COMMIT too can be lost.
                      store.closingSql().ifPresent(template::execute);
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

  /** By the store's clock, so that instances need not agree on the time of day. */
  Instant now() {
    return sql("SELECT UTC_TIMESTAMP(3) AS now").query((row, n) -> instant(row, "now")).single();
  }

  /** A time as a statement's parameter. */
  static String time(Instant instant) {
    return TIME.format(instant);
  }

  static Instant instant(ResultSet row, String column) throws SQLException {
    return LocalDateTime.parse(row.getString(column).replace(' ', 'T')).toInstant(ZoneOffset.UTC);
  }

  static @Nullable Long numberOrNull(ResultSet row, String column) throws SQLException {
    long number = row.getLong(column);
    return row.wasNull() ? null : number;
  }
}
