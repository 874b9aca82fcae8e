package io.searchsync.status;

import io.searchsync.control.Generation;
import io.searchsync.control.Waiting;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * How far a generation is behind, wherever its changes wait: on their way to a replica, in the
 * binlog, in Kafka, with a writer, in a fan-out, or for a reconcile.
 */
@Component
class Lags {
  /** Capture stores its progress this often, so a shorter silence is no lag. */
  private static final long CAPTURE_PERIOD_MILLIS = 2000;

  private final Heartbeat heartbeat;
  private final LaneMonitor lanes;
  private final SourceWatch servers;

  Lags(Heartbeat heartbeat, LaneMonitor lanes, SourceWatch servers) {
    this.servers = servers;
    this.heartbeat = heartbeat;
    this.lanes = lanes;
  }

  long captureMillis() {
    long inBinlog =
        heartbeat
            .captureProgress()
            .map(
                progress ->
                    progress.behindMillis()
                        + Math.max(0, progress.silentMillis() - CAPTURE_PERIOD_MILLIS))
            .orElse(0L);
    return Math.max(inBinlog, servers.source().lagMillis());
  }

  /** The age of the oldest change that is not written. */
  long millis(Generation generation) {
    long now = System.currentTimeMillis();
    return LongStream.concat(
            lanes.overdueSince(generation), stored(generation).mapToLong(Waiting::sinceMillis))
        .map(since -> now - since)
        .reduce(Math.max(captureMillis(), heartbeat.writerLagMillis(generation.id())), Math::max);
  }

  /** How many changes capture has read that are not written. */
  long waiting(Generation generation) {
    return lanes.changes(generation) + stored(generation).mapToLong(Waiting::changes).sum();
  }

  private Stream<Waiting> stored(Generation generation) {
    return heartbeat.waiting().stream().filter(waiting -> waiting.generation() == generation.id());
  }
}
