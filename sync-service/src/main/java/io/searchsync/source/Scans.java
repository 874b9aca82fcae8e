package io.searchsync.source;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.base.Failures;
import io.searchsync.base.Pause;
import io.searchsync.base.Ticker;
import io.searchsync.schema.InvalidDefinitionException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * The snapshots of loads and passes. With {@code mysql.replica} they are opened there, once that
 * has caught up with a mark from when their work began. They never fall back on the source.
 */
@Component
public class Scans {
  /**
   * The replica is not ready for this scan. Nothing is at fault here, and its standing says why.
   */
  public static final class Paused extends Failures.Explained {
    public static final Duration FOR = Duration.ofMillis(100);

    Paused() {
      super("The scan waits for the replica.");
    }
  }

  private static final Logger log = LoggerFactory.getLogger(Scans.class);

  /** Any longer, and a worker would be kept from fan-outs. */
  private static final Duration PATIENCE = Duration.ofMillis(100);

  private final Timeline timeline;
  private final Pools source;
  private final ScanReplica replica;
  private final Ticker ticker;

  /** Kept from one try to the next, or a replica that is always a little behind would never do. */
  private final Cache<Object, Timeline.Mark> marks =
      Caffeine.newBuilder()
          .expireAfterWrite(ScanReplica.MOST_BEHIND)
          .executor(Runnable::run)
          .build();

  Scans(Timeline timeline, Pools source, ScanReplica replica, Ticker ticker) {
    this.timeline = timeline;
    this.source = source;
    this.replica = replica;
    this.ticker = ticker;
  }

  public boolean onReplica() {
    return replica.pools().isPresent();
  }

  /**
   * Runs {@code read} in a snapshot that holds every change up to {@code tick}, or on the replica,
   * every change from before the work was first seen here.
   *
   * @param work equal for all reads of one task or job
   * @throws Paused if that has to wait
   */
  public <T> T snapshot(Object work, long tick, Timeline.Read<T> read) {
    Pools pools = replica.pools().orElse(null);
    if (pools == null) {
      return timeline.snapshot(tick, read);
    }
    if (replica.hasProblem()) {
      throw new Paused();
    }
    Timeline.Mark mark = markOf(work);
    long began = ticker.nanos();
    while (replica.isFitIn(mark.era()) && ticker.since(began).compareTo(PATIENCE) < 0) {
      Optional<T> result = pools.snapshot(connection -> readIfShown(connection, mark, read));
      if (result.isPresent()) {
        return result.get();
      }
      Pause.millis(5);
    }
    throw new Paused();
  }

  private <T> Optional<T> readIfShown(
      Connection connection, Timeline.Mark mark, Timeline.Read<T> read) throws SQLException {
    OptionalLong version = timeline.versionOn(connection, mark);
    if (version.isEmpty()) {
      return Optional.empty();
    }
    timeline.saw(version.getAsLong());
    return Optional.of(
        read.from(
            connection, new Timeline.Moment(version.getAsLong(), mark.era(), mark.issuedNanos())));
  }

  private Timeline.Mark markOf(Object work) {
    Timeline.Mark mark = marks.getIfPresent(work);
    if (mark == null || mark.era() != timeline.lastKnownEra()) {
      mark = timeline.mark(true);
      marks.put(work, mark);
    }
    return mark;
  }

  /**
   * For a bounded look at rows that need not be the latest, such as a definition's trial. That must
   * work while the replica is away, or lacks a new table, and then reads the source.
   */
  public <T> T glance(Pools.Read<T> read) {
    if (onReplica() && !replica.hasProblem()) {
      try {
        return replica.pools().orElseThrow().snapshot(read);
      } catch (Failures.Explained | InvalidDefinitionException e) {
        log.debug("The source is asked instead", e);
      }
    }
    return source.snapshot(read);
  }
}
