package io.searchsync.control;

import io.searchsync.config.Settings;
import io.searchsync.schema.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.springframework.stereotype.Component;

/**
 * The one-row table that holds the era, and in which ticks are made where the state is in MySQL.
 */
@Component
public class ClockRow implements Clock {
  private static final String NOW_MICROS =
      "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))";

  /** The row, as a snapshot on the state's server or on a replica of it shows it. */
  public record Shown(long tick, long era) {}

  private final ControlSchema control;
  private final String shownSql;

  ClockRow(ControlSchema control, Settings settings) {
    this.control = control;
    shownSql =
        "SELECT tick, era FROM "
            + Sql.quote(settings.mysql().controlSchema())
            + ".clock WHERE id = 1";
  }

  @Override
  public long current() {
    return control.sql("SELECT tick FROM clock").query(Long.class).single();
  }

  public Shown on(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(shownSql)) {
      row.next();
      return new Shown(row.getLong(1), row.getLong(2));
    }
  }

  public long era() {
    return control.sql("SELECT era FROM clock").query(Long.class).single();
  }

  /** For an era that the source begins, where the state is not on it. */
  public void setEra(long era) {
    control.sql("UPDATE clock SET era = ?").param(era).update();
  }

  /** For a state that has been moved here. The first tick then begins an era. */
  void restartFrom(long tick) {
    control.sql("UPDATE clock SET tick = GREATEST(tick, ?), server = ''").param(tick).update();
  }

  @Override
  public long advance(boolean barrier, long floor) {
    return control.withConnection(connection -> advance(connection, barrier, floor));
  }

  /** One statement, so that no process can freeze while it holds the row. */
  private long advance(Connection connection, boolean barrier, long floor) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      String sql =
          "UPDATE clock SET tick = LAST_INSERT_ID(GREATEST(tick + "
              + STEP
              + ", "
              + NOW_MICROS
              + ")), barrier = "
              + (barrier ? 1 : 0)
              + " WHERE id = 1 AND "
              + continuous(floor);
      if (statement.executeUpdate(sql, Statement.RETURN_GENERATED_KEYS) == 0) {
        return 0;
      }
      try (ResultSet keys = statement.getGeneratedKeys()) {
        keys.next();
        return keys.getLong(1);
      }
    }
  }

  private String continuous(long floor) {
    return "tick >= " + floor + " AND " + onServerSql(control.store());
  }

  /** An SQL condition on the row: that this server made its last tick. */
  static String onServerSql(StateStore store) {
    return "server = CONVERT(" + store.serverSql() + " USING utf8mb4) COLLATE utf8mb4_bin";
  }

  /**
   * Raises the clock above {@code floor}, and makes it this server's. False if another instance has
   * done so, or if the clock had never ticked. Needs a transaction.
   */
  public boolean beginEra(long floor) {
    boolean first =
        control.sql("SELECT server = '' FROM clock FOR UPDATE").query(Boolean.class).single();
    int moved =
        control
            .sql(
                "UPDATE clock SET tick = GREATEST(tick + ?, ?), era = "
                    + NOW_MICROS
                    + ", server = "
                    + control.store().serverSql()
                    + " WHERE id = 1 AND NOT ("
                    + continuous(floor)
                    + ")")
            .params(MARGIN, floor + MARGIN)
            .update();
    return moved > 0 && !first;
  }
}
