package io.searchsync.kafka;

import io.searchsync.base.Failures;
import io.searchsync.control.Generation;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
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

  /** Hands over the subject of each event since the mark. */
  public void since(
      Map<TopicPartition, Long> mark, Generation generation, Consumer<Subject> subjects) {
    var ends = new HashMap<>(mark(generation.index()));
    ends.entrySet().removeIf(end -> end.getValue() <= mark.getOrDefault(end.getKey(), 0L));
    if (ends.isEmpty()) {
      return;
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
            if (event.generation() == generation.id()) {
              subjects.accept(event.subject());
            }
          }
        }
      }
    }
  }
}
