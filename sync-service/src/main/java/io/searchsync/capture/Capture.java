package io.searchsync.capture;

import com.github.shyiko.mysql.binlog.network.ServerException;
import io.searchsync.base.Failures;
import io.searchsync.base.Holdups;
import io.searchsync.base.Loop;
import io.searchsync.binlog.BinlogStream;
import io.searchsync.binlog.CellSpelling;
import io.searchsync.control.CaptureState;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Debts;
import io.searchsync.control.Generation;
import io.searchsync.control.Generations;
import io.searchsync.control.Indices;
import io.searchsync.control.Position;
import io.searchsync.control.StreamMeters;
import io.searchsync.kafka.KafkaCluster;
import io.searchsync.kafka.LaneProducer;
import io.searchsync.kafka.LaneTopics;
import io.searchsync.kafka.LostRecords;
import io.searchsync.source.Mysql;
import io.searchsync.source.Pools;
import io.searchsync.source.TableCreations;
import io.searchsync.source.Timeline;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Reads the binlog on one instance, and stands by on the others. After any failure it starts afresh
 * from the stored position.
 */
@Component
public class Capture {
  private static final Logger log = LoggerFactory.getLogger(Capture.class);
  private static final String ACTIVITY = "capture";
  private static final int CANNOT_READ_FROM_POSITION = 1236;

  private final Mysql mysql;
  private final Generations generations;
  private final Pools pools;
  private final ControlSchema control;
  private final Timeline timeline;
  private final CaptureState state;
  private final Debts debts;
  private final Indices indices;
  private final KafkaCluster kafka;
  private final LaneTopics topics;
  private final StreamMeters meters;
  private final Holdups holdups;
  private final LostRecords lost;
  private final TableCreations creations;
  private final Loop loop = new Loop("capture", Duration.ofMillis(500), this::captureIfFree);

  /** As of the last attempt, or null before the first. Belongs to the loop's thread. */
  private @Nullable Boolean capturing;

  /** Of the latest run. */
  private volatile @Nullable Beats beats;

  Capture(
      Mysql mysql,
      Pools pools,
      ControlSchema control,
      Timeline timeline,
      CaptureState state,
      Debts debts,
      Indices indices,
      KafkaCluster kafka,
      LaneTopics topics,
      StreamMeters meters,
      Holdups holdups,
      LostRecords lost,
      TableCreations creations,
      Generations generations) {
    this.generations = generations;
    this.lost = lost;
    this.creations = creations;
    this.mysql = mysql;
    this.pools = pools;
    this.control = control;
    this.timeline = timeline;
    this.state = state;
    this.debts = debts;
    this.indices = indices;
    this.kafka = kafka;
    this.topics = topics;
    this.meters = meters;
    this.holdups = holdups;
  }

  public void start() {
    timeline.awaited().listen(() -> Optional.ofNullable(beats).ifPresent(Beats::hurry));
    loop.start();
  }

  private void captureIfFree() throws InterruptedException {
    try {
      boolean acquired = state.acquire();
      logHandover(acquired);
      if (acquired) {
        capture();
      } else {
        holdups.clear(Holdups.EVERYTHING, ACTIVITY);
      }
    } catch (RuntimeException e) {
      holdups.report(Holdups.EVERYTHING, ACTIVITY, e);
      state.release(); // An instance that is better placed may take over.
    }
  }

  private void logHandover(boolean acquired) {
    if (capturing != null && capturing != acquired) {
      log.info(
          acquired
              ? "This instance takes over capture"
              : "Another instance has taken over capture");
    }
    capturing = acquired;
  }

  private void capture() throws InterruptedException {
    long era = timeline.resume();
    var cursor = new Cursor(state.progress().position());
    Timeline.Outset outset = timeline.outset();
    Position from = cursor.boundary();
    var queue = new PublishQueue(cursor.sent());
    Throwable failure;
    try (var producer = new LaneProducer(kafka, topics, lost);
        var checkpoints =
            new Checkpoints(
                control,
                timeline,
                state,
                debts,
                generations,
                producer,
                era,
                () -> holdups.clear(Holdups.EVERYTHING, ACTIVITY))) {
      BinlogListener listener = listener(cursor, outset, queue);
      try (var unused =
              new BinlogStream(mysql, from, listener::accept, listener::noteProgress, queue::fail);
          var ticking = new Beats(timeline, indices, listener, this::noteFollowed, queue::fail)) {
        beats = ticking;
        failure = new Publisher(timeline, outset, meters, producer, checkpoints).run(queue);
      }
    } finally {
      queue.fail(new IOException("capture has stopped")); // Frees the binlog's thread if it waits.
      indices.currentGenerations().forEach(each -> holdups.clear(each.id(), SetAside.ACTIVITY));
    }
    if (failure instanceof Cursor.PositionLost) {
      timeline.skipToEnd(era, Failures.rootMessage(failure));
    } else if (failure instanceof ServerException refusal
        && refusal.getErrorCode() == CANNOT_READ_FROM_POSITION) {
      timeline.skipToEnd(
          era,
          "the binlog could not be read from the stored position ("
              + Failures.rootMessage(failure)
              + ")");
    } else {
      throw new Failures.Explained("MySQL binlog: " + Failures.describe(failure), failure);
    }
  }

  private BinlogListener listener(Cursor cursor, Timeline.Outset outset, PublishQueue queue)
      throws InterruptedException {
    var followed =
        new FollowedGenerations(
            pools, mysql, () -> timeline.stamp(cursor.sent()), indices, topics, creations, holdups);
    var found = new Unpublished();
    followed.update(Set.of(), found);
    queue.add(found, System.currentTimeMillis());
    boolean caseSensitive =
        pools.ask("SELECT @@lower_case_table_names = 0").query(Boolean.class).single();
    var tables =
        new TableEvents(
            followed,
            CellSpelling.asking(pools),
            meters,
            queue,
            timeline.echo().orElse(null),
            caseSensitive);
    return new BinlogListener(cursor, outset, followed, tables, creations, queue);
  }

  /** Lets their loads begin. */
  private void noteFollowed(Set<Long> known) {
    List<Long> taken =
        indices.currentGenerations().stream()
            .filter(generation -> !generation.followed())
            .map(Generation::id)
            .filter(known::contains)
            .toList();
    if (!taken.isEmpty()) {
      generations.setFollowed(taken);
    }
  }

  public void stop() {
    loop.close();
  }
}
