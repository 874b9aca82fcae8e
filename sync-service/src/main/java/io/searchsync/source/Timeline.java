package io.searchsync.source;

import io.searchsync.base.Signal;
import io.searchsync.base.Ticker;
import io.searchsync.config.DataFolder;
import io.searchsync.config.Settings;
import io.searchsync.control.CaptureState;
import io.searchsync.control.Clock;
import io.searchsync.control.ClockRow;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Debts;
import io.searchsync.control.Instances;
import io.searchsync.control.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/**
 * Orders changes and reads. Whatever the pipeline knows of stamps, fences, versions and eras, it
 * gets from here, under one promise: <b>a snapshot whose version is at least t holds every change
 * that was stamped t or lower.</b> How that is kept depends on whether the state is on the source
 * ({@link EchoedTimeline}) or not ({@link FencedTimeline}).
 */
public abstract sealed class Timeline permits EchoedTimeline, FencedTimeline {
  /**
   * Where a snapshot stands.
   *
   * @param version the external version of whatever is written from it
   * @param openedNanos by the {@link Ticker}. It holds all that was visible then.
   */
  public record Moment(long version, long era, long openedNanos) {}

  /** Work inside a snapshot. */
  @FunctionalInterface
  public interface Read<T> {
    T from(Connection connection, Moment moment) throws SQLException;
  }

  /**
   * How a run of capture begins.
   *
   * @param tick the stamp for the backlog that it finds
   * @param shown what was visible before that tick. Null where the tick itself comes back in the
   *     binlog, and marks the backlog's end.
   * @param serverId of the server that showed it
   */
  public record Outset(long tick, @Nullable Position shown, long serverId) {}

  /**
   * What a replica must have before it is scanned.
   *
   * @param transactions of the source, read after the tick. Empty where the tick is replicated.
   */
  record Mark(long tick, long era, long issuedNanos, String transactions) {}

  /** What either kind is made of. */
  @Component
  record Parts(
      ControlSchema control,
      ClockRow row,
      CaptureState capture,
      Instances instances,
      Debts debts,
      DataFolder folder,
      Pools pools,
      ServerChecks checks,
      Settings settings,
      Ticker ticker) {}

  static final String FAILED_OVER = "MySQL failed over or was restored";

  private static final Logger log = LoggerFactory.getLogger(Timeline.class);

  final Parts parts;
  private final Clock clock;
  private final Signal awaited = new Signal();

  /** Also kept outside the state, since a restore takes the clock back with it. */
  private final AtomicLong highest = new AtomicLong();

  private volatile long lastKnownEra;

  Timeline(Parts parts, Clock clock) {
    this.parts = parts;
    this.clock = clock;
    parts.folder().readNumber(Clock.HIGHEST_FILE).ifPresent(highest::set);
  }

  /** Comes before anything is loaded, so that capture misses nothing from then on. */
  public abstract void prepare();

  /** Whether the source is another server than the one that was read last. */
  public abstract boolean sourceMoved();

  /**
   * For a run of capture: makes sure that the stored position holds on this server, or replaces it
   * and owes what lies between. Gives the era in which it holds.
   */
  public abstract long resume();

  /** For a run of capture whose position is settled. */
  public abstract Outset outset();

  /**
   * Returns once whatever is stored from now on implies that reads show this much of the binlog.
   *
   * @param sent includes a transaction that has only begun to arrive
   */
  public abstract void fence(Position sent);

  /** Runs {@code read} in a snapshot that holds every change stamped up to {@code tick}. */
  public abstract <T> T snapshot(long tick, Read<T> read);

  /** The state's own commits in the binlog. Empty if it is not on the source. */
  public abstract Optional<StateEcho> echo();

  /** Whether the state is on the source. */
  public boolean isEchoed() {
    return echo().isPresent();
  }

  /** The binlog's end, past which no commit so far lies. */
  public abstract Position end();

  /** The server's settings under which the promise does not hold, each with its cure. */
  public abstract List<String> problems();

  /** Where a new capture begins. Everything before it is visible. */
  abstract Position start();

  /** The source's transactions for a {@link Mark}. */
  abstract String transactions();

  /** The version of a snapshot that is opened on the replica now. Empty if that lacks the mark. */
  abstract OptionalLong versionOn(Connection replica, Mark mark) throws SQLException;

  /** The stamp for the changes that the binlog has sent so far. Reads show them by then. */
  public long stamp(Position sent) {
    fence(sent);
    return tick();
  }

  /** A new tick, for work that no change has caused. */
  public long tick() {
    return advance(false);
  }

  /** A tick that makes capture store its progress as soon as it has passed it. */
  public long barrierTick() {
    long tick = advance(true);
    awaited.fire();
    return tick;
  }

  /** Fires after each of this instance's barrier ticks. */
  public Signal awaited() {
    return awaited;
  }

  /**
   * The start is fixed before the debt, so the pass that pays it sees everything that was skipped.
   */
  public void skipToEnd(long era, String reason) {
    log.warn("Capture goes on from the end of the binlog, because {}", reason);
    Position start = start();
    parts
        .control()
        .transaction(
            () -> {
              parts.debts().oweAll(reason);
              parts.capture().store(era, start, 0, 0);
            });
  }

  /**
   * @param fresh whether it takes a new tick, and so covers every commit so far
   */
  Mark mark(boolean fresh) {
    long issued = parts.ticker().nanos();
    long tick = fresh ? tick() : stored();
    return new Mark(tick, era(), issued, transactions());
  }

  /**
   * False once MySQL has failed over or was restored. Another instance's finding shows within a
   * second.
   */
  public boolean isOfThisEra(Moment moment) {
    return moment.era() == lastKnownEra;
  }

  long lastKnownEra() {
    return lastKnownEra;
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
    return clock.current();
  }

  public long highestSeen() {
    return highest.get();
  }

  /** Changes with every failover or restore. */
  long era() {
    long era = parts.row().era();
    beforeEraIsKnown();
    lastKnownEra = era;
    return era;
  }

  /** For what must be at least as new as the era that a snapshot is counted to. */
  void beforeEraIsKnown() {}

  /** Drops every connection, when the server has stopped answering or has been replaced. */
  public void reconnect() {
    parts.control().store().reconnect();
    parts.pools().reset();
  }

  /** Writes the highest tick, by any instance, to the data folder. */
  public void remember() {
    saw(stored());
    var unused = era();
    parts.folder().write(Clock.HIGHEST_FILE, Long.toString(highest.get()));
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

  /** The index may hold changes that the state's server never had. */
  private void beginEra(long floor) {
    parts
        .control()
        .transaction(
            () -> {
              if (parts.row().beginEra(floor)) {
                log.warn("MySQL has failed over or was restored. Every index will be reconciled.");
                parts.debts().oweAll(FAILED_OVER);
              }
              var unused = era();
            });
  }
}
