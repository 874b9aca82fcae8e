package io.searchsync.lanes;

import static java.util.Objects.requireNonNull;

import io.searchsync.config.Settings;
import io.searchsync.control.Indices;
import io.searchsync.control.Instances;
import io.searchsync.control.SearchIndex;
import io.searchsync.runtime.Loop;
import io.searchsync.runtime.Meters;
import io.searchsync.runtime.Troubles;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Feeds every index's lanes into their queues, and commits what the writers have settled. It never
 * waits for a writer, so an outage causes no rebalance: a full queue only pauses its topic.
 *
 * <p>All fields belong to the polling thread.
 */
@Component
public class LaneConsumer {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration IDLE_POLL = Duration.ofMillis(250);

  private record Source(String index, Lane lane, String topicIds) {}

  private final KafkaCluster kafka;
  private final LaneTopics topics;
  private final Indices indices;
  private final LaneWriters writers;
  private final Meters meters;
  private final boolean embedded;
  private final Loop loop;
  private final Map<TopicPartition, PartitionProgress> progress = new HashMap<>();
  private Map<String, Source> sources = Map.of();
  private List<SearchIndex> followed = List.of();
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;
  private long lastCommitNanos = System.nanoTime();

  LaneConsumer(
      KafkaCluster kafka,
      LaneTopics topics,
      Indices indices,
      LaneWriters writers,
      Meters meters,
      Troubles troubles,
      Settings settings) {
    this.kafka = kafka;
    this.topics = topics;
    this.indices = indices;
    this.writers = writers;
    this.meters = meters;
    embedded = settings.kafka().embedded();
    loop =
        new Loop(
            "lane-consumer",
            Duration.ofMillis(100),
            troubles.watching("reading the lanes", this::pollForAWhile));
  }

  public void start() {
    loop.start();
  }

  private void pollForAWhile() {
    try {
      followIndices();
      if (consumer != null && !sources.isEmpty()) {
        poll(consumer);
        loop.wake();
      }
    } catch (RuntimeException e) {
      disconnect();
      throw e;
    }
  }

  private void followIndices() {
    List<SearchIndex> all = List.copyOf(indices.all());
    if (consumer != null && all.equals(followed)) {
      return;
    }
    var wanted = new HashMap<String, Source>();
    for (SearchIndex index : all) {
      String topicIds = index.topicIds();
      if (topicIds != null && !index.current().isEmpty()) {
        Stream.of(Lane.values())
            .forEach(
                lane ->
                    wanted.put(
                        topics.name(index.name(), lane), new Source(index.name(), lane, topicIds)));
      }
    }
    if (wanted.entrySet().stream()
        .anyMatch(
            entry ->
                !entry.getValue().equals(sources.getOrDefault(entry.getKey(), entry.getValue())))) {
      disconnect(); // A topic was replaced, and the position in the old one means nothing.
    }
    if (consumer == null) {
      consumer = connect();
    }
    if (!wanted.equals(sources)) {
      subscribe(consumer, wanted.keySet());
      sources = wanted;
    }
    followed = all;
  }

  private KafkaConsumer<byte[], byte[]> connect() {
    Map<String, Object> properties =
        kafka.properties(
            Map.of(
                "max.poll.records",
                10_000,
                "fetch.max.wait.ms",
                200,
                "fetch.max.bytes",
                8 * 1024 * 1024,
                "session.timeout.ms",
                (int) Instances.LEASE.toMillis(),
                // Also the time for which a request to join the group waits on a dead connection.
                "max.poll.interval.ms",
                30_000,
                "heartbeat.interval.ms",
                500,
                "default.api.timeout.ms",
                8000,
                "partition.assignment.strategy",
                CooperativeStickyAssignor.class.getName()));
    properties.putAll(
        Map.of(
            "group.id",
            topics.prefix(),
            "enable.auto.commit",
            false,
            "auto.offset.reset",
            "none",
            "allow.auto.create.topics",
            false));
    return new KafkaConsumer<>(
        properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  private void subscribe(KafkaConsumer<byte[], byte[]> client, Set<String> names) {
    if (embedded) {
      // The only consumer: joining a group would make it wait, after a crash, for its former self.
      forget(
          progress.keySet().stream()
              .filter(partition -> !names.contains(partition.topic()))
              .toList());
      client.assign(names.stream().map(name -> new TopicPartition(name, 0)).toList());
      return;
    }
    client.subscribe(
        names,
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            forget(partitions);
          }

          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}
        });
  }

  private void forget(Collection<TopicPartition> partitions) {
    partitions.stream()
        .map(progress::remove)
        .filter(Objects::nonNull)
        .forEach(PartitionProgress::revoke);
  }

  private void poll(KafkaConsumer<byte[], byte[]> client) {
    try {
      boolean idle = progress.values().stream().allMatch(PartitionProgress::idle);
      ConsumerRecords<byte[], byte[]> records = client.poll(idle ? IDLE_POLL : POLL);
      records.partitions().forEach(partition -> deliver(partition, records.records(partition)));
    } catch (InvalidOffsetException e) {
      startOver(client, e);
    }
    Set<String> full =
        writers.dispatch().stream()
            .map(queue -> topics.name(queue.index(), queue.lane()))
            .collect(Collectors.toSet());
    if (!full.isEmpty() || !client.paused().isEmpty()) {
      Map<Boolean, List<TopicPartition>> byFullness =
          client.assignment().stream()
              .collect(Collectors.partitioningBy(partition -> full.contains(partition.topic())));
      client.pause(byFullness.get(true));
      client.resume(byFullness.get(false));
    }
    commit(client);
  }

  private void deliver(TopicPartition partition, List<ConsumerRecord<byte[], byte[]>> records) {
    Source source = sources.get(partition.topic());
    if (source == null) {
      return; // Of an index that was removed, while the group has not rebalanced yet.
    }
    PartitionProgress.Delivery delivery =
        progress
            .computeIfAbsent(partition, key -> new PartitionProgress())
            .deliver(records.get(records.size() - 1).offset() + 1);
    LaneQueue queue = null;
    int merged = 0;
    boolean unreadable = false;
    for (ConsumerRecord<byte[], byte[]> record : records) {
      Event event = Event.decode(record.key(), record.value());
      if (event == null) {
        unreadable = true;
        continue;
      }
      if (queue == null || queue.destination.generation() != event.generation()) {
        queue =
            writers.queue(
                new LaneProducer.Destination(source.index(), event.generation(), source.lane()));
      }
      merged += queue.cameAhead(event.tick(), delivery) || queue.add(event, delivery) ? 0 : 1;
    }
    meters.of(source.index()).eventsMerged().increment(merged);
    if (unreadable) {
      lost(partition, "a Kafka record was in an unknown format");
    }
  }

  /** There is no committed offset yet, or the records at it are gone. */
  private void startOver(KafkaConsumer<byte[], byte[]> client, InvalidOffsetException cause) {
    client
        .beginningOffsets(cause.partitions())
        .forEach(
            (partition, first) -> {
              if (first > 0 || cause instanceof OffsetOutOfRangeException) {
                lost(partition, "Kafka records were lost before they were written");
              }
              forget(List.of(partition));
              progress.computeIfAbsent(partition, key -> new PartitionProgress()).deliver(first);
              client.seek(partition, first);
            });
  }

  private void lost(TopicPartition partition, String reason) {
    Optional.ofNullable(sources.get(partition.topic()))
        .flatMap(source -> indices.refresh().find(source.index()))
        .ifPresent(index -> topics.recordsLost(index, reason));
  }

  private void commit(KafkaConsumer<byte[], byte[]> client) {
    if (System.nanoTime() - lastCommitNanos < POLL.toNanos()) {
      return;
    }
    var offsets = new HashMap<TopicPartition, OffsetAndMetadata>();
    progress.forEach(
        (partition, state) ->
            state
                .uncommitted()
                .ifPresent(offset -> offsets.put(partition, new OffsetAndMetadata(offset))));
    if (offsets.isEmpty()) {
      return;
    }
    lastCommitNanos = System.nanoTime();
    Map<TopicPartition, PartitionProgress> committing = Map.copyOf(progress);
    // Every event before these offsets is written or dead-lettered. A failed commit is tried again.
    client.commitAsync(
        offsets,
        (done, failure) -> {
          if (failure == null) {
            done.forEach(
                (partition, offset) ->
                    requireNonNull(committing.get(partition)).committed(offset.offset()));
          }
        });
  }

  private void disconnect() {
    forget(List.copyOf(progress.keySet()));
    sources = Map.of();
    KafkaConsumer<byte[], byte[]> closing = consumer;
    consumer = null;
    if (closing != null) {
      Thread
          .interrupted(); // Leaving the group takes a request, which an interrupt would cut short.
      closing.close(CloseOptions.timeout(Duration.ofSeconds(1)));
    }
  }

  public void stop() {
    loop.close(); // Its interrupt fails the poll, which disconnects.
  }
}
