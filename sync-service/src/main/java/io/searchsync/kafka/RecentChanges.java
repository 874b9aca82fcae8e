package io.searchsync.kafka;

import io.searchsync.base.Failures;
import io.searchsync.control.Generation;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.springframework.stereotype.Component;

/** Reads a stretch of an index's changes lane again, outside the consumer group. */
@Component
public class RecentChanges {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final KafkaCluster kafka;
  private final LaneTopics topics;

  RecentChanges(KafkaCluster kafka, LaneTopics topics) {
    this.kafka = kafka;
    this.topics = topics;
  }

  /** Where the lane ends now. */
  public Map<TopicPartition, Long> mark(String index) {
    String topic = topics.name(index, Lane.CHANGES);
    return topics.endOffsets(
        topics.ensure(index).stream()
            .filter(partition -> partition.topic().equals(topic))
            .toList());
  }

  /** Those of the ids that an event since the mark names. */
  public Set<String> since(Map<TopicPartition, Long> mark, Generation generation, Set<String> ids) {
    var ends = new HashMap<>(mark(generation.index()));
    ends.entrySet().removeIf(end -> end.getValue() <= mark.getOrDefault(end.getKey(), 0L));
    var named = new HashSet<String>();
    if (ends.isEmpty()) {
      return named;
    }
    try (var consumer = kafka.readerOutsideGroup(10_000)) {
      consumer.assign(ends.keySet());
      ends.keySet()
          .forEach(partition -> consumer.seek(partition, mark.getOrDefault(partition, 0L)));
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey(), PATIENCE) < end.getValue())) {
        var records = consumer.poll(PATIENCE);
        if (records.isEmpty()) {
          throw new Failures.Explained("Kafka: no records came from " + ends.keySet());
        }
        for (ConsumerRecord<byte[], byte[]> record : records) {
          for (Event event : EventRecord.decode(record.key(), record.value())) {
            if (event.generation() == generation.id()
                && event.subject() instanceof Subject.Document document
                && ids.contains(document.id().text())) {
              named.add(document.id().text());
            }
          }
        }
      }
    }
    return named;
  }
}
