package io.searchsync.source;

import io.searchsync.control.Debts;
import io.searchsync.control.ControlSchema;
import io.searchsync.config.DataFolder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * The one-row clock on the source server. MySQL commits in binlog order, so a snapshot that reads
 * the clock at t or later holds every change that the binlog showed before tick t.
 */
@Component
public class Timeline {
  private static final Logger log = LoggerFactory.getLogger(Timeline.class);
  private static final String HIGHEST_FILE = "highest-tick";
  private static final String NOW_MICROS =
      "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))";

  /** Covers the ticks that other instances made and this one has not seen yet. */
  private static final long MARGIN_MICROS = TimeUnit.MINUTES.toMicros(1);

  private final ControlSchema control;
  private final Debts debts;
  private final DataFolder folder;
  private final Pools pools;

  /** Also kept outside MySQL, since a restore takes the clock back with the data. */
  private final AtomicLong highest = new AtomicLong();

  private volatile long lastKnownEra;

  Timeline(ControlSchema control, Debts debts, DataFolder folder, Pools pools) {
    this.pools = pools;
    this.control = control;
    this.debts = debts;
    this.folder = folder;
    folder
        .read(HIGHEST_FILE)
        .filter(text -> text.matches("\\d{1,18}"))
        .map(Long::parseLong)
        .ifPresent(highest::set);
  }

  public long tick() {
    return advance(false);
  }

  /** A tick that makes capture store its progress as soon as it has passed it. */
  public long barrierTick() {
    return advance(true);
  }

  /** Notes a tick met in a snapshot or an event. */
  public void saw(long tick) {
    highest.accumulateAndGet(tick, Math::max);
  }

  /** The last tick made on this server. */
  public long stored() {
    return control.sql("SELECT tick FROM clock").query(Long.class).single();
  }

  public long highestSeen() {
    return highest.get();
  }

  /** Changes with every failover or restore. */
  public long era() {
    long era = control.sql("SELECT era FROM clock").query(Long.class).single();
    lastKnownEra = era;
    return era;
  }

  /**
   * As {@link #era}, without asking MySQL. An era that another instance began shows within a
   * second.
   */
  public long lastKnownEra() {
    return lastKnownEra;
  }

  /** Writes the highest tick, by any instance, to the data folder. */
  public void remember() {
    saw(stored());
    var unused = era();
    folder.write(HIGHEST_FILE, Long.toString(highest.get()));
  }

  private long advance(boolean barrier) {
    while (true) {
      long floor = highest.get();
      long tick = control.withConnection(connection -> advance(connection, barrier, floor));
      if (tick > 0) {
        saw(tick);
        return tick;
      }
      // Connections left on a former primary would otherwise take the clock back and forth.
      pools.reset();
      beginEra(floor);
    }
  }

  /**
   * One statement, so that no process can freeze while it holds the row. Gives 0 if the clock is
   * not where we left it.
   */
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
   * The index may hold changes that this server never had, and the stored position means nothing
   * here.
   */
  private void beginEra(long floor) {
    control.transaction(
        () -> {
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
          if (moved > 0 && !first) {
            log.warn("MySQL has failed over or was restored. Every index will be reconciled.");
            debts.oweAll("MySQL failed over or was restored");
          }
          var unused = era();
        });
  }
}
