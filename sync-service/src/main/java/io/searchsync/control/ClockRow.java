package io.searchsync.control;

import io.searchsync.schema.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/** The one-row table that ticks are made in. */
@Component
public class ClockRow {
  private static final String NOW_MICROS =
      "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))";

  /** Covers the ticks that other instances made and this one has not seen yet. */
  private static final long MARGIN_MICROS = TimeUnit.MINUTES.toMicros(1);

  private final ControlSchema control;
  private final String tickSql;

  ClockRow(ControlSchema control) {
    this.control = control;
    tickSql = "SELECT tick FROM " + Sql.quote(control.name()) + ".clock WHERE id = 1";
  }

  public long tick() {
    return control.sql(tickSql).query(Long.class).single();
  }

  /** The tick as another connection to the same server sees it. */
  public long tickOn(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(tickSql)) {
      row.next();
      return row.getLong(1);
    }
  }

  public long era() {
    return control.sql("SELECT era FROM clock").query(Long.class).single();
  }

  /**
   * Gives the new tick, or 0 if the clock is below {@code floor} or was last moved on another
   * server.
   */
  public long advance(boolean barrier, long floor) {
    return control.withConnection(connection -> advance(connection, barrier, floor));
  }

  /** One statement, so that no process can freeze while it holds the row. */
  private long advance(Connection connection, boolean barrier, long floor) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      String sql =
          "UPDATE clock SET tick = LAST_INSERT_ID(GREATEST(tick + 1000, "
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
    return "tick >= " + floor + " AND " + control.onServerSql();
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
                    + control.serverIdentitySql()
                    + " WHERE id = 1 AND NOT ("
                    + continuous(floor)
                    + ")")
            .params(MARGIN_MICROS, floor + MARGIN_MICROS)
            .update();
    return moved > 0 && !first;
  }
}
