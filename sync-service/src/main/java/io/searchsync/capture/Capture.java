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
import io.searchsync.control.Generations;
import io.searchsync.control.Indices;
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
    timeline.tick(); // Begins a new era if this is another server, or an older state of it.
    long era = timeline.era();
    if (state.progress().era() != era) {
      jumpToHead(era, "MySQL failed over or was restored");
    }
    CaptureState.Position from = state.progress().position();
    var queue = new PublishQueue();
    Throwable failure;
    try (var producer = new LaneProducer(kafka, topics, lost);
        var checkpoints =
            new Checkpoints(
                control,
                state,
                debts,
                generations,
                producer,
                era,
                () -> holdups.clear(Holdups.EVERYTHING, ACTIVITY));
        var unused = stream(from, queue)) {
      failure = new Publisher(timeline, meters, producer, checkpoints).run(queue);
    } finally {
      queue.fail(new IOException("capture has stopped")); // Frees the binlog's thread if it waits.
      indices.currentGenerations().forEach(each -> holdups.clear(each.id(), SetAside.ACTIVITY));
    }
    if (failure instanceof BinlogListener.PositionLost) {
      jumpToHead(era, Failures.rootMessage(failure));
    } else if (failure instanceof ServerException refusal
        && refusal.getErrorCode() == CANNOT_READ_FROM_POSITION) {
      jumpToHead(
          era,
          "the binlog could not be read from the stored position ("
              + Failures.rootMessage(failure)
              + ")");
    } else {
      throw new Failures.Explained("MySQL binlog: " + Failures.describe(failure), failure);
    }
  }

  private BinlogStream stream(CaptureState.Position from, PublishQueue queue)
      throws InterruptedException {
    var followed =
        new FollowedGenerations(pools, mysql, timeline, indices, topics, creations, holdups);
    var found = new Unpublished();
    followed.update(Set.of(), found);
    queue.add(found, System.currentTimeMillis());
    boolean caseSensitive =
        pools.ask("SELECT @@lower_case_table_names = 0").query(Boolean.class).single();
    var listener =
        new BinlogListener(
            from,
            followed,
            new TableEvents(
                followed,
                CellSpelling.asking(pools),
                meters,
                queue,
                timeline.echo(),
                caseSensitive),
            creations,
            queue);
    return new BinlogStream(mysql, from, listener::accept, listener::noteProgress, queue::fail);
  }

  /**
   * The head is fixed before the debt, so the pass that pays it sees everything that was skipped.
   */
  private void jumpToHead(long era, String reason) {
    log.warn("Capture goes on from the end of the binlog, because {}", reason);
    CaptureState.Position end = timeline.binlogEnd();
    control.transaction(
        () -> {
          debts.oweAll(reason);
          state.store(era, end, 0, 0);
        });
  }

  public void stop() {
    loop.close();
  }
}
