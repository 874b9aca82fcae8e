package io.searchsync.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Publishes events. One thread sends, while another may sync. Of no more use after a failure. */
public final class LaneProducer implements AutoCloseable {
  /**
   * A broker takes about 1 MB by default, and a record that it refuses would stop capture for ever.
   */
  private static final int LARGEST_RECORD = 100_000;

  private final KafkaCluster kafka;
  private final LaneTopics topics;
  private final KafkaProducer<byte[], byte[]> producer;
  private final LostRecords lost;
  private final Map<TopicPartition, LostRecords.Filled> filled = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

  public LaneProducer(KafkaCluster kafka, LaneTopics topics, LostRecords lost) {
    this.lost = lost;
    this.kafka = kafka;
    this.topics = topics;
    Map<String, Object> properties =
        kafka.properties(
            Map.of(
                "batch.size",
                128 * 1024,
                "buffer.memory",
                16 * 1024 * 1024,
                "linger.ms",
                5,
                "max.block.ms",
                8000,
                "delivery.timeout.ms",
                15_000,
                "enable.idempotence",
                false)); // A duplicate does no harm.
    properties.put("acks", "all");
    producer =
        new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** False if a subject was too large for a record, and was left out. */
  public boolean send(
      Destination destination, Collection<Subject> subjects, long tick, long committedMillis) {
    String topic = topics.name(destination.index(), destination.lane());
    List<EventRecord> fitting =
        subjects.stream()
            .map(
                subject ->
                    new EventRecord(
                        new Event(destination.generation(), tick, committedMillis, subject)))
            .filter(record -> record.size() <= LARGEST_RECORD)
            .toList();
    Long now = System.currentTimeMillis();
    Callback outcome = noteOutcome(destination.index());
    for (List<EventRecord> pack : Packs.of(fitting, producer.partitionsFor(topic).size())) {
      var unused =
          producer.send(
              new ProducerRecord<>(topic, null, now, pack.get(0).key(), EventRecord.value(pack)),
              outcome);
      throwIfFailed();
    }
    return fitting.size() == subjects.size();
  }

  private Callback noteOutcome(String index) {
    return (stored, e) -> {
      if (e != null) {
        failure.set(e);
      } else {
        filled.merge(
            new TopicPartition(stored.topic(), stored.partition()),
            new LostRecords.Filled(index, stored.offset(), stored.offset() + 1),
            LostRecords.Filled::and);
      }
    };
  }

  /** Returns once Kafka has acknowledged the events of every earlier {@link #send}. */
  public void flush() {
    producer.flush();
    throwIfFailed();
  }

  /** As {@link #flush}, and they would survive a power cut. */
  public void sync() {
    flush();
    // Taken before the files are forced, so that no end is noted that a power cut could take.
    var acknowledged = new HashMap<TopicPartition, LostRecords.Filled>();
    filled
        .keySet()
        .forEach(
            partition -> acknowledged.put(partition, requireNonNull(filled.remove(partition))));
    acknowledged.keySet().stream().map(TopicPartition::topic).distinct().forEach(kafka::sync);
    lost.note(acknowledged);
  }

  private void throwIfFailed() {
    Exception e = failure.get();
    if (e != null) {
      throw new KafkaException(e);
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
