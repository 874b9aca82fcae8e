package io.searchsync.lanes;

import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Publishes events. For one thread, and of no more use after a failure. */
public final class LaneProducer implements AutoCloseable {
  /** One lane of one generation. */
  public record Destination(String index, long generation, Lane lane) {}

  /**
   * A broker takes about 1 MB by default, and a record that it refuses would stop capture for ever.
   */
  private static final int LARGEST_RECORD = 100_000;

  private final KafkaCluster kafka;
  private final LaneTopics topics;
  private final KafkaProducer<byte[], byte[]> producer;
  private final Set<String> unsynced = new HashSet<>();
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
  private final Callback noteFailure =
      (metadata, e) -> {
        if (e != null) {
          failure.set(e);
        }
      };

  public LaneProducer(KafkaCluster kafka, LaneTopics topics) {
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
    unsynced.add(topic);
    Long now = System.currentTimeMillis();
    boolean all = true;
    for (Subject subject : subjects) {
      var event = new Event(destination.generation(), tick, committedMillis, subject);
      byte[] key = event.key();
      byte[] value = event.value();
      if (key.length + value.length > LARGEST_RECORD) {
        all = false;
        continue;
      }
      var unused = producer.send(new ProducerRecord<>(topic, null, now, key, value), noteFailure);
      throwIfFailed();
    }
    return all;
  }

  /** Returns once Kafka has acknowledged everything sent. */
  public void flush() {
    producer.flush();
    throwIfFailed();
  }

  /** Returns once everything acknowledged would survive a power cut. */
  public void sync() {
    unsynced.forEach(kafka::sync);
    unsynced.clear();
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
