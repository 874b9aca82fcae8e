package io.searchsync.status;

import io.searchsync.base.Chore;
import io.searchsync.base.Holdups;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.SearchIndex;
import io.searchsync.kafka.Lane;
import io.searchsync.kafka.LaneBacklogs;
import io.searchsync.kafka.LaneTopics;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.springframework.stereotype.Component;

/**
 * Keeps a view of the changes that wait in Kafka, and notices when no offset moves. A consumer that
 * cannot join its group or fetch gets no error, only no records.
 */
@Component
class LaneMonitor implements Chore {
  private static final String ACTIVITY = "taking changes from Kafka";

  /** Longer than a rebalance takes. */
  private static final Duration STANDSTILL = Duration.ofSeconds(25);

  /** A younger record may be written already, with its offset on the way. */
  private static final Duration COMMIT_DELAY = Duration.ofSeconds(2);

  private record Standing(long offset, long sinceNanos) {}

  private record View(List<LaneBacklogs.Backlog> backlogs, long takenMillis) {}

  private final Indices indices;
  private final LaneBacklogs backlogs;
  private final LaneTopics topics;
  private final Heartbeat heartbeat;
  private final Holdups holdups;
  private volatile View view = new View(List.of(), 0);
  private Map<TopicPartition, Standing> standing = Map.of();

  LaneMonitor(
      Indices indices,
      LaneBacklogs backlogs,
      LaneTopics topics,
      Heartbeat heartbeat,
      Holdups holdups) {
    this.indices = indices;
    this.backlogs = backlogs;
    this.topics = topics;
    this.heartbeat = heartbeat;
    this.holdups = holdups;
  }

  @Override
  public String activity() {
    return "watching the lanes";
  }

  @Override
  public Duration rest() {
    return Duration.ofSeconds(2);
  }

  @Override
  public boolean onEveryInstance() {
    return true;
  }

  @Override
  public void run() {
    Map<TopicPartition, Standing> before = standing;
    standing = Map.of(); // After Kafka's own outage, the wait starts afresh.
    var now = new HashMap<TopicPartition, Standing>();
    var stuck = new HashMap<Long, String>();
    for (LaneBacklogs.Backlog backlog : look()) {
      long generation = backlog.waiting().generation();
      if (backlog.lane() == Lane.CHANGES && !paused(generation)) {
        Standing last = before.get(backlog.partition());
        Standing current =
            last != null && last.offset() == backlog.offset() && !withWriter(generation)
                ? last
                : new Standing(backlog.offset(), System.nanoTime());
        now.put(backlog.partition(), current);
        if (System.nanoTime() - current.sinceNanos() > STANDSTILL.toNanos()) {
          stuck.put(generation, backlog.partition().topic());
        }
      }
    }
    standing = now;
    for (Generation generation : indices.currentGenerations()) {
      String topic = stuck.get(generation.id());
      if (topic == null) {
        holdups.clear(generation.id(), ACTIVITY);
      } else {
        holdups.report(
            new Holdups.Holdup(
                generation.id(),
                ACTIVITY,
                "Kafka: changes wait in %s, and the consumer group %s is not getting through them"
                    .formatted(topic, topics.prefix()),
                Holdups.Rank.SYMPTOM));
      }
    }
  }

  /** Looks again if changes were waiting, since they may have been written since. */
  boolean refresh() {
    return !view.backlogs().isEmpty() && !look().isEmpty();
  }

  long changes(Generation generation) {
    return of(view, generation).mapToLong(backlog -> backlog.waiting().changes()).sum();
  }

  /** When the oldest of them was committed, unless it is only sitting out its lane's delay. */
  LongStream overdueSince(Generation generation) {
    View last = view;
    return of(last, generation)
        .filter(
            backlog -> {
              Duration delay =
                  backlog.lane() == Lane.COUNTERS
                      ? generation.definition().counterDelay()
                      : Duration.ZERO;
              return last.takenMillis() - backlog.waiting().sinceMillis()
                  > delay.plus(COMMIT_DELAY).toMillis();
            })
        .mapToLong(backlog -> backlog.waiting().sinceMillis());
  }

  private static Stream<LaneBacklogs.Backlog> of(View view, Generation generation) {
    return view.backlogs().stream()
        .filter(backlog -> backlog.waiting().generation() == generation.id());
  }

  private synchronized List<LaneBacklogs.Backlog> look() {
    long now = System.currentTimeMillis();
    view = new View(backlogs.look(), now);
    return view.backlogs();
  }

  private Optional<SearchIndex> indexOf(long generation) {
    return indices.generation(generation).flatMap(found -> indices.find(found.index()));
  }

  private boolean paused(long generation) {
    return indexOf(generation).map(SearchIndex::paused).orElse(true);
  }

  /**
   * A writer that has held any generation's changes this long explains the wait, and says itself if
   * it is stuck.
   */
  private boolean withWriter(long generation) {
    return indexOf(generation).stream()
        .flatMap(index -> index.current().stream())
        .anyMatch(sharing -> heartbeat.writerLagMillis(sharing.id()) > STANDSTILL.toMillis() / 2);
  }
}
