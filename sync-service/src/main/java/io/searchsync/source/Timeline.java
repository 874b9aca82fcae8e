package io.searchsync.source;

import io.searchsync.base.Ticker;
import io.searchsync.config.DataFolder;
import io.searchsync.control.CaptureState;
import io.searchsync.control.ClockRow;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Debts;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/**
 * Orders changes and reads. Whatever the pipeline knows of stamps, fences, versions and eras, it
 * gets from here, under one promise: <b>a snapshot whose version is at least t holds every change
 * that was stamped t or lower.</b>
 *
 * <p>The clock is a row on the source, and MySQL commits in binlog order. So a tick that has
 * committed is also the fence for all that the binlog showed before it, and a snapshot learns its
 * version by reading that row.
 */
@Component
public class Timeline {
  /**
   * Where a snapshot stands.
   *
   * @param version the external version of whatever is written from it
   * @param openedNanos by the {@link Ticker}, from just before it was opened
   */
  public record Moment(long version, long era, long openedNanos) {}

  /** Work inside a snapshot. */
  @FunctionalInterface
  public interface Read<T> {
    T from(Connection connection, Moment moment) throws SQLException;
  }

  private static final Logger log = LoggerFactory.getLogger(Timeline.class);
  private static final String HIGHEST_FILE = "highest-tick";

  private final ControlSchema control;
  private final ClockRow clock;
  private final StateOnSource state;
  private final Debts debts;
  private final DataFolder folder;
  private final Pools pools;
  private final Ticker ticker;

  /** Also kept outside MySQL, since a restore takes the clock back with the data. */
  private final AtomicLong highest = new AtomicLong();

  private volatile long lastKnownEra;

  Timeline(
      ControlSchema control,
      ClockRow clock,
      StateOnSource state,
      Debts debts,
      DataFolder folder,
      Pools pools,
      Ticker ticker) {
    this.control = control;
    this.clock = clock;
    this.state = state;
    this.debts = debts;
    this.folder = folder;
    this.pools = pools;
    this.ticker = ticker;
    folder
        .read(HIGHEST_FILE)
        .filter(text -> text.matches("\\d{1,18}"))
        .map(Long::parseLong)
        .ifPresent(highest::set);
  }

  /** Returns once reads show everything that the binlog has sent so far. */
  public void fence() {
    tick();
  }

  /** The stamp for the changes that the binlog has sent so far. It fences them first. */
  public long stamp() {
    return tick();
  }

  /** A new tick, for work that no change has caused. */
  public long tick() {
    return advance(false);
  }

  /** A tick that makes capture store its progress as soon as it has passed it. */
  public long barrierTick() {
    return advance(true);
  }

  /** Runs {@code read} in a snapshot that holds every change stamped up to {@code tick}. */
  public <T> T snapshot(long tick, Read<T> read) {
    while (true) {
      long era = lastKnownEra;
      long opened = ticker.nanos();
      Optional<T> result =
          pools.snapshot(
              connection -> {
                long version = clock.tickOn(connection);
                if (version < tick) {
                  return Optional.empty();
                }
                saw(version);
                return Optional.of(read.from(connection, new Moment(version, era, opened)));
              });
      if (result.isPresent()) {
        return result.get();
      }
      // This connection leads to a former primary, or the stamp is from before a failover or
      // restore.
      reconnect();
      saw(tick);
      tick();
    }
  }

  /**
   * False once MySQL has failed over or was restored. Another instance's finding shows within a
   * second.
   */
  public boolean isOfThisEra(Moment moment) {
    return moment.era() == lastKnownEra;
  }

  /**
   * Tells which of the versions met so far any snapshot can have had. However many it is asked
   * about, it ticks once at most.
   */
  public LongPredicate issuedByNow() {
    var fresh = SingletonSupplier.of(this::tick);
    return version -> version <= highest.get() || version <= fresh.obtain();
  }

  /** Notes a tick that was met elsewhere, which the clock must never fall below. */
  public void saw(long tick) {
    highest.accumulateAndGet(tick, Math::max);
  }

  /** The last tick that any instance has made. */
  public long stored() {
    return clock.tick();
  }

  public long highestSeen() {
    return highest.get();
  }

  /** Changes with every failover or restore. A binlog position holds only within one. */
  public long era() {
    long era = clock.era();
    lastKnownEra = era;
    return era;
  }

  public CaptureState.Position binlogEnd() {
    Binlog.Head head = state.binlogEnd();
    return new CaptureState.Position(head.file(), head.offset(), 0);
  }

  public StateEcho echo() {
    return new StateEcho(state.schema());
  }

  /** The server's settings under which the promise does not hold, each with its cure. */
  public List<String> problems() {
    return state.settingProblems();
  }

  /** Drops every connection, when the server has stopped answering or is no longer the primary. */
  public void reconnect() {
    state.reset();
    pools.reset();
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
      long tick = clock.advance(barrier, floor);
      if (tick > 0) {
        saw(tick);
        return tick;
      }
      reconnect(); // Connections left on a former primary would take the clock back and forth.
      beginEra(floor);
    }
  }

  /**
   * The index may hold changes that this server never had, and the stored position means nothing
   * here.
   */
  private void beginEra(long floor) {
    control.transaction(
        () -> {
          if (clock.beginEra(floor)) {
            log.warn("MySQL has failed over or was restored. Every index will be reconciled.");
            debts.oweAll("MySQL failed over or was restored");
          }
          var unused = era();
        });
  }
}
