package io.searchsync.kafka;

import static java.util.Objects.requireNonNull;

import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.Waiting;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Looks at the records that wait in Kafka, from outside the consumer group, which may be the one at
 * fault.
 */
@Component
public class LaneBacklogs implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /**
   * The unsettled records of one partition.
   *
   * @param offset of the first
   * @param waiting for the index's main generation. Past one fetch, the count is scaled up from it.
   */
  public record Backlog(TopicPartition partition, Lane lane, long offset, Waiting waiting) {}

  private record Owner(Generation main, Lane lane) {}

  private final KafkaCluster kafka;
  private final LaneTopics topics;
  private final GroupOffsets offsets;
  private final LostRecords lost;
  private final Indices indices;
  private @Nullable KafkaConsumer<byte[], byte[]> reader;

  LaneBacklogs(
      KafkaCluster kafka,
      LaneTopics topics,
      GroupOffsets offsets,
      LostRecords lost,
      Indices indices) {
    this.kafka = kafka;
    this.topics = topics;
    this.offsets = offsets;
    this.lost = lost;
    this.indices = indices;
  }

  public synchronized List<Backlog> look() {
    var owners = new HashMap<String, Owner>();
    for (Generation main :
        indices.all().stream().flatMap(index -> index.main().stream()).toList()) {
      Stream.of(Lane.values())
          .forEach(lane -> owners.put(topics.name(main.index(), lane), new Owner(main, lane)));
    }
    if (owners.isEmpty()) {
      return List.of();
    }
    Map<TopicPartition, Long> ends;
    try {
      ends = lost.checkEnds(() -> topics.endOffsets(topics.partitions(owners.keySet())));
    } catch (UnknownTopicOrPartitionException deletedMeanwhile) {
      return List.of();
    }
    Map<TopicPartition, Long> settled = offsets.settled();
    var behind = new HashMap<TopicPartition, Long>();
    ends.keySet().forEach(partition -> behind.put(partition, settled.getOrDefault(partition, 0L)));
    behind.entrySet().removeIf(from -> from.getValue() >= ends.getOrDefault(from.getKey(), 0L));
    var samples = firstRecords(behind);
    return behind.entrySet().stream()
        .map(
            from -> {
              TopicPartition partition = from.getKey();
              Owner owner = requireNonNull(owners.get(partition.topic()));
              return new Backlog(
                  partition,
                  owner.lane(),
                  from.getValue(),
                  measure(
                      owner.main().id(),
                      samples.getOrDefault(partition, List.of()),
                      ends.getOrDefault(partition, 0L)));
            })
        .toList();
  }

  private static Waiting measure(
      long generation, List<ConsumerRecord<byte[], byte[]>> sample, long end) {
    long changes = 0;
    long since = System.currentTimeMillis();
    for (ConsumerRecord<byte[], byte[]> record : sample) {
      List<Event> events = EventRecord.decode(record.key(), record.value());
      if (!events.isEmpty() && events.get(0).generation() == generation) {
        changes += events.size();
        since = Math.min(since, events.get(0).committedMillis());
      }
    }
    long records = sample.isEmpty() ? 0 : end - sample.get(0).offset();
    return new Waiting(
        generation, records > sample.size() ? changes * records / sample.size() : changes, since);
  }

  /** One fetch from each offset. A partition that gives nothing in time is left out. */
  private Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> firstRecords(
      Map<TopicPartition, Long> from) {
    var samples = new HashMap<TopicPartition, List<ConsumerRecord<byte[], byte[]>>>();
    if (from.isEmpty()) {
      return samples;
    }
    if (reader == null) {
      reader = kafka.readerOutsideGroup(Integer.MAX_VALUE);
    }
    KafkaConsumer<byte[], byte[]> client = reader;
    try {
      client.assign(from.keySet());
      from.forEach(client::seek);
      while (samples.size() < from.size()) {
        ConsumerRecords<byte[], byte[]> records = client.poll(PATIENCE);
        if (records.isEmpty()) {
          break;
        }
        records
            .partitions()
            .forEach(partition -> samples.put(partition, records.records(partition)));
        client.pause(records.partitions());
      }
      client.unsubscribe();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
    return samples;
  }

  @Override
  public synchronized void close() {
    KafkaConsumer<byte[], byte[]> closing = reader;
    reader = null;
    if (closing != null) {
      closing.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
