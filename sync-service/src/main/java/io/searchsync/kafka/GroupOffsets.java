package io.searchsync.kafka;

import static java.util.Objects.requireNonNull;

import io.searchsync.config.Settings;
import io.searchsync.control.Indices;
import io.searchsync.control.SearchIndex;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.springframework.stereotype.Component;

/**
 * How far the consumer group has come. Each commit is signed with its offset and its topics' ids.
 * One that is not, because a tool has moved it or it belongs to a former topic, proves nothing.
 */
@Component
public class GroupOffsets {

  private final KafkaCluster kafka;
  private final LaneTopics topics;
  private final LostRecords lost;
  private final Indices indices;
  private final boolean embedded;
  private volatile boolean migrated;

  GroupOffsets(
      KafkaCluster kafka, LaneTopics topics, LostRecords lost, Indices indices, Settings settings) {
    this.kafka = kafka;
    this.topics = topics;
    this.lost = lost;
    this.indices = indices;
    embedded = settings.kafka().embedded();
  }

  static OffsetAndMetadata signed(long offset, String topicIds) {
    return new OffsetAndMetadata(offset, "settled up to " + offset + " in " + topicIds);
  }

  static boolean isSigned(OffsetAndMetadata commit, String topicIds) {
    return commit.metadata().equals(signed(commit.offset(), topicIds).metadata());
  }

  /**
   * Whether an unsigned offset of this topic may be one that the control schema's version 1 left.
   * Their consumers sign them as they take the partitions up.
   */
  boolean awaitsSignature(String topic) {
    return topicIds(unmigrated()::contains).containsKey(topic);
  }

  /**
   * For each partition that has any, how many of the records before its end are not settled yet.
   */
  public Map<TopicPartition, Long> unsettled(Map<TopicPartition, Long> ends) {
    Map<TopicPartition, Long> settled = settled();
    var unsettled = new HashMap<>(ends);
    unsettled.replaceAll((partition, end) -> end - settled.getOrDefault(partition, 0L));
    unsettled.values().removeIf(records -> records <= 0);
    return unsettled;
  }

  /** For each partition that has one, the offset before which every record is settled. */
  Map<TopicPartition, Long> settled() {
    var settled = new HashMap<TopicPartition, Long>();
    Map<String, String> topicIds = topicIds(index -> true);
    Set<String> unmigrated = unmigrated();
    Set<String> trusted = topicIds(unmigrated::contains).keySet();
    boolean allSigned = true;
    for (var commit : commits().entrySet()) {
      String topic = commit.getKey().topic();
      boolean signed = isSigned(commit.getValue(), topicIds.getOrDefault(topic, ""));
      if (signed || trusted.contains(topic)) {
        settled.put(commit.getKey(), commit.getValue().offset());
        allSigned &= signed;
      }
    }
    if (!unmigrated.isEmpty() && allSigned) {
      indices.setOffsetsSigned();
    }
    return settled;
  }

  private Set<String> unmigrated() {
    if (migrated) {
      return Set.of();
    }
    Set<String> names = indices.withUnsignedOffsets();
    migrated = names.isEmpty();
    return names;
  }

  /**
   * Comes before capture adds a record, which could hide that a log has shrunk.
   *
   * <p>A power cut can also take the embedded broker's last records and leave the offsets that
   * passed them. Capture sends those changes again, and they must not be skipped.
   */
  public void checkAtStart() {
    if (indices.all().isEmpty()) {
      return;
    }
    List<TopicPartition> partitions =
        indices.all().stream().flatMap(this::partitionsUnlessRefused).toList();
    Map<TopicPartition, Long> ends = lost.checkEnds(() -> topics.endOffsets(partitions));
    if (!embedded) {
      return;
    }
    Map<String, String> topicIds = topicIds(index -> true);
    var rewound = new HashMap<TopicPartition, OffsetAndMetadata>();
    settled()
        .forEach(
            (partition, offset) -> {
              long end = ends.getOrDefault(partition, offset);
              if (offset > end) {
                rewound.put(
                    partition, signed(end, requireNonNull(topicIds.get(partition.topic()))));
              }
            });
    if (!rewound.isEmpty()) {
      KafkaCluster.await(kafka.admin().alterConsumerGroupOffsets(topics.prefix(), rewound).all());
    }
  }

  private Stream<TopicPartition> partitionsUnlessRefused(SearchIndex index) {
    try {
      return topics.ensure(index.name()).stream();
    } catch (LaneTopics.Refused e) {
      return Stream.empty(); // The check of that index reports it, and the others start.
    }
  }

  /** By the name of each of their topics. */
  private Map<String, String> topicIds(Predicate<String> ofIndex) {
    var byTopic = new HashMap<String, String>();
    for (SearchIndex index : indices.all()) {
      String ids = index.topicIds();
      if (ids != null && ofIndex.test(index.name())) {
        Stream.of(Lane.values()).forEach(lane -> byTopic.put(topics.name(index.name(), lane), ids));
      }
    }
    return byTopic;
  }

  private Map<TopicPartition, OffsetAndMetadata> commits() {
    var commits =
        new HashMap<>(
            KafkaCluster.await(
                kafka
                    .admin()
                    .listConsumerGroupOffsets(topics.prefix())
                    .partitionsToOffsetAndMetadata()));
    commits.values().removeIf(Objects::isNull);
    return commits;
  }
}
