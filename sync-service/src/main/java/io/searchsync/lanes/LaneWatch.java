package io.searchsync.lanes;

import io.searchsync.control.Indices;
import io.searchsync.control.SearchIndex;
import io.searchsync.runtime.Chore;
import io.searchsync.runtime.Troubles;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.springframework.stereotype.Component;

/**
 * Notices changes that wait in Kafka while no offset moves. A consumer that cannot join its group
 * or fetch gets no error, only no records.
 */
@Component
public class LaneWatch implements Chore {
  /** Its trouble is a symptom of any other that the generation has. */
  public static final String ACTIVITY = "taking changes from Kafka";

  /**
   * Longer than a rebalance takes, and than a stuck batch takes to be reported with its own cause.
   */
  private static final Duration STANDSTILL = Duration.ofSeconds(25);

  private record Standing(long offset, long sinceNanos) {}

  private final Indices indices;
  private final LaneTopics topics;
  private final Troubles troubles;
  private Map<TopicPartition, Standing> standing = Map.of();

  LaneWatch(Indices indices, LaneTopics topics, Troubles troubles) {
    this.indices = indices;
    this.topics = topics;
    this.troubles = troubles;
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
  public void run() {
    var generations = new HashMap<String, Long>();
    for (SearchIndex index : indices.all()) {
      index
          .main()
          .filter(main -> !index.paused())
          .ifPresent(main -> generations.put(topics.name(index.name(), Lane.CHANGES), main.id()));
    }
    Map<TopicPartition, Standing> before = standing;
    standing = Map.of(); // After Kafka's own outage, the wait starts afresh.
    standing = waiting(generations.keySet(), before);
    Set<String> stuck =
        standing.entrySet().stream()
            .filter(
                entry -> System.nanoTime() - entry.getValue().sinceNanos() > STANDSTILL.toNanos())
            .map(entry -> entry.getKey().topic())
            .collect(Collectors.toSet());
    generations.forEach(
        (topic, generation) -> {
          if (stuck.contains(topic)) {
            troubles.report(
                generation,
                ACTIVITY,
                "Kafka: changes wait in %s, and the consumer group %s is not getting through them"
                    .formatted(topic, topics.prefix()));
          } else {
            troubles.clear(generation, ACTIVITY);
          }
        });
  }

  private Map<TopicPartition, Standing> waiting(
      Set<String> names, Map<TopicPartition, Standing> before) {
    if (names.isEmpty()) {
      return Map.of();
    }
    Map<TopicPartition, Long> ends;
    try {
      ends = topics.endOffsets(topics.partitions(names));
    } catch (UnknownTopicOrPartitionException deletedMeanwhile) {
      return Map.of();
    }
    Map<TopicPartition, Long> committed = topics.committed();
    var waiting = new HashMap<TopicPartition, Standing>();
    ends.forEach(
        (partition, end) -> {
          long offset = committed.getOrDefault(partition, 0L);
          if (offset < end) {
            Standing last = before.get(partition);
            waiting.put(
                partition,
                last != null && last.offset() == offset
                    ? last
                    : new Standing(offset, System.nanoTime()));
          }
        });
    return waiting;
  }
}
