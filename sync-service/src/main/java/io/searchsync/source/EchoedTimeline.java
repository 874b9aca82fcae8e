package io.searchsync.source;

import io.searchsync.control.ClockRow;
import io.searchsync.control.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.yaml.snakeyaml.error.Mark;

/**
 * The timeline where the state is on the source. The clock is a row there, and MySQL commits in
 * binlog order. So a tick that has committed is also the fence for all that the binlog showed
 * before it, it comes back in the binlog, and a snapshot learns its version by reading that row.
 */
final class EchoedTimeline extends Timeline {
  EchoedTimeline(Parts parts) {
    super(parts, parts.row());
  }

  @Override
  public void prepare() {
    parts.capture().initialize(start());
  }

  /** The state would have moved with it. */
  @Override
  public boolean sourceMoved() {
    return false;
  }

  @Override
  public long resume() {
    tick(); // Begins a new era if this is another server, or an older state of it.
    long era = era();
    if (parts.capture().progress().era() != era) {
      skipToEnd(era, FAILED_OVER);
    }
    return era;
  }

  @Override
  public Outset outset() {
    return new Outset(tick(), null, 0);
  }

  @Override
  public void fence(Position sent) {
    // Whatever is stored commits after it.
  }

  @Override
  public <T> T snapshot(long tick, Read<T> read) {
    while (true) {
      long era = lastKnownEra();
      long opened = parts.ticker().nanos();
      Optional<T> result =
          parts
              .pools()
              .snapshot(
                  connection -> {
                    long version = parts.row().on(connection).tick();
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

  @Override
  public Optional<StateEcho> echo() {
    return Optional.of(new StateEcho(parts.settings().mysql().controlSchema()));
  }

  @Override
  public Position end() {
    return whereItTicks(Binlog::head).position();
  }

  @Override
  public List<String> problems() {
    return whereItTicks(parts.checks()::settingProblems);
  }

  @Override
  Position start() {
    return end();
  }

  /** After a failover, other connections may lead elsewhere. */
  private <T> T whereItTicks(Pools.Read<T> question) {
    return parts.pools().on(parts.control().store().connections(), question);
  }

  @Override
  String transactions() {
    return "";
  }

  /** Needs a replica that commits in the source's order. */
  @Override
  OptionalLong versionOn(Connection replica, Mark mark) throws SQLException {
    ClockRow.Shown shown = parts.row().on(replica);
    return shown.era() == mark.era() && shown.tick() >= mark.tick()
        ? OptionalLong.of(shown.tick())
        : OptionalLong.empty();
  }
}
