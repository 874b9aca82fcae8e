package io.searchsync.lanes;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
  private final LaneWriters writers;
  private final Map<String, List<ProducerRecord<byte[], byte[]>>> unsent = new HashMap<>();
  private final Set<String> unsynced = new HashSet<>();
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
  private final Callback noteFailure =
      (metadata, e) -> {
        if (e != null) {
          failure.set(e);
        }
      };

  public LaneProducer(KafkaCluster kafka, LaneTopics topics, LaneWriters writers) {
    this.kafka = kafka;
    this.topics = topics;
    this.writers = writers;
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

  /**
   * Sends a batch's events, or keeps them until {@link #sync} if the writers have taken them
   * directly. False if a subject was too large for a record, and was left out.
   *
   * @param ownTick whether no other batch has this tick, by which writers know a record that
   *     follows
   */
  public boolean send(
      Destination destination,
      Collection<Subject> subjects,
      long tick,
      boolean ownTick,
      long committedMillis) {
    String topic = topics.name(destination.index(), destination.lane());
    List<EventRecord> fitting =
        subjects.stream()
            .map(
                subject ->
                    new EventRecord(
                        new Event(destination.generation(), tick, committedMillis, subject)))
            .filter(record -> record.size() <= LARGEST_RECORD)
            .toList();
    var records = unsent.computeIfAbsent(topic, key -> new ArrayList<>());
    Long now = System.currentTimeMillis();
    for (List<EventRecord> pack : Packs.of(fitting, producer.partitionsFor(topic).size())) {
      records.add(
          new ProducerRecord<>(topic, null, now, pack.get(0).key(), EventRecord.value(pack)));
    }
    unsynced.add(topic);
    if (!ownTick
        || !writers.takeAhead(
            destination, tick, fitting.stream().map(EventRecord::event).toList())) {
      sendUnsent(topic);
    }
    return fitting.size() == subjects.size();
  }

  private void sendUnsent(String topic) {
    for (var record : Objects.requireNonNull(unsent.remove(topic))) {
      var unused = producer.send(record, noteFailure);
      throwIfFailed();
    }
  }

  /** Returns once Kafka has acknowledged everything sent. */
  public void flush() {
    producer.flush();
    throwIfFailed();
  }

  /** Returns once every event is in Kafka, and would survive a power cut. */
  public void sync() {
    List.copyOf(unsent.keySet()).forEach(this::sendUnsent);
    flush();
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
