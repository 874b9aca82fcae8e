package io.searchsync.lanes;

import static java.util.Objects.requireNonNull;

import io.searchsync.config.Settings;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Indices;
import io.searchsync.control.SearchIndex;
import io.searchsync.runtime.Failures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * How far the consumer group has come. Each commit is signed with its offset and its topics' ids.
 * One that is not, because a tool has moved it or it belongs to a former topic, proves nothing.
 */
@Component
public class GroupOffsets {
  private static final Logger log = LoggerFactory.getLogger(GroupOffsets.class);

  private final KafkaCluster kafka;
  private final LaneTopics topics;
  private final LostRecords lost;
  private final Indices indices;
  private final ControlSchema control;
  private final boolean embedded;

  GroupOffsets(
      KafkaCluster kafka,
      LaneTopics topics,
      LostRecords lost,
      Indices indices,
      ControlSchema control,
      Settings settings) {
    this.kafka = kafka;
    this.topics = topics;
    this.lost = lost;
    this.indices = indices;
    this.control = control;
    embedded = settings.kafka().embedded();
  }

  static OffsetAndMetadata signed(long offset, String topicIds) {
    return new OffsetAndMetadata(offset, "settled up to " + offset + " in " + topicIds);
  }

  static boolean isSigned(OffsetAndMetadata commit, String topicIds) {
    return commit.metadata().equals(signed(commit.offset(), topicIds).metadata());
  }

  /** How many of the records before {@code ends} are not settled yet. */
  long unsettled(Map<TopicPartition, Long> ends) {
    Map<TopicPartition, Long> settled = settled();
    return ends.entrySet().stream()
        .mapToLong(end -> Math.max(0, end.getValue() - settled.getOrDefault(end.getKey(), 0L)))
        .sum();
  }

  /** For each partition that has one, the offset before which every record is settled. */
  Map<TopicPartition, Long> settled() {
    var settled = new HashMap<TopicPartition, Long>();
    Map<String, String> topicIds = topicIds(index -> true);
    commits()
        .forEach(
            (partition, commit) -> {
              if (isSigned(commit, topicIds.getOrDefault(partition.topic(), ""))) {
                settled.put(partition, commit.offset());
              }
            });
    return settled;
  }

  /**
   * The part of the control schema's migration that takes place in Kafka: commits used to be
   * unsigned.
   */
  public void migrate() {
    List<String> unsigned =
        control
            .sql("SELECT name FROM search_index WHERE unsigned_offsets")
            .query((row, n) -> row.getString(1))
            .list();
    if (unsigned.isEmpty()) {
      return;
    }
    Map<String, String> topicIds = topicIds(unsigned::contains);
    var signed = new HashMap<TopicPartition, OffsetAndMetadata>();
    commits()
        .forEach(
            (partition, commit) -> {
              String ids = topicIds.get(partition.topic());
              if (ids != null) {
                signed.put(partition, signed(commit.offset(), ids));
              }
            });
    try {
      alter(signed);
    } catch (ApiException e) {
      log.info(
          "The consumer group's offsets cannot be signed, so a reconcile will stand in for them: {}",
          Failures.describe(e));
    }
    control.sql("UPDATE search_index SET unsigned_offsets = FALSE").update();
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
        indices.all().stream().flatMap(index -> topics.ensure(index.name()).stream()).toList();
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
    alter(rewound);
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

  private void alter(Map<TopicPartition, OffsetAndMetadata> offsets) {
    if (!offsets.isEmpty()) {
      KafkaCluster.await(kafka.admin().alterConsumerGroupOffsets(topics.prefix(), offsets).all());
    }
  }
}
