package io.searchsync.lanes;

import static java.util.Objects.requireNonNull;

import io.searchsync.config.Settings;
import io.searchsync.control.Indices;
import io.searchsync.runtime.Loop;
import io.searchsync.runtime.Meters;
import io.searchsync.runtime.Troubles;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.InvalidOffsetException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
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

  private final LaneTopics topics;
  private final Indices indices;
  private final LaneWriters writers;
  private final Meters meters;
  private final LaneSubscription subscription;
  private final Loop loop;
  private final Map<TopicPartition, PartitionProgress> progress = new HashMap<>();
  private long lastCommitNanos = System.nanoTime();

  LaneConsumer(
      KafkaCluster kafka,
      LaneTopics topics,
      Indices indices,
      LaneWriters writers,
      Meters meters,
      Troubles troubles,
      Settings settings) {
    this.topics = topics;
    this.indices = indices;
    this.writers = writers;
    this.meters = meters;
    subscription =
        new LaneSubscription(kafka, topics, indices, settings.kafka().embedded(), this::forget);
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
      subscription
          .client()
          .ifPresent(
              client -> {
                poll(client);
                loop.wake();
              });
    } catch (RuntimeException e) {
      subscription.disconnect();
      throw e;
    }
  }

  private void forget(Predicate<TopicPartition> revoked) {
    for (TopicPartition partition : progress.keySet().stream().filter(revoked).toList()) {
      requireNonNull(progress.remove(partition)).revoke();
    }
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
    LaneSubscription.Source source = subscription.source(partition).orElse(null);
    if (source == null) {
      return;
    }
    PartitionProgress.Delivery delivery =
        progress
            .computeIfAbsent(partition, key -> new PartitionProgress())
            .deliver(records.get(records.size() - 1).offset() + 1);
    int merged = 0;
    boolean unreadable = false;
    for (ConsumerRecord<byte[], byte[]> record : records) {
      List<Event> events = EventRecord.decode(record.key(), record.value());
      if (events.isEmpty()) {
        unreadable = true;
        continue;
      }
      Event first = events.get(0);
      LaneQueue queue =
          writers.queue(
              new LaneProducer.Destination(source.index(), first.generation(), source.lane()));
      if (!queue.cameAhead(first.tick(), delivery)) {
        merged += queue.add(events, delivery);
      }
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
              forget(partition::equals);
              progress.computeIfAbsent(partition, key -> new PartitionProgress()).deliver(first);
              client.seek(partition, first);
            });
  }

  private void lost(TopicPartition partition, String reason) {
    subscription
        .source(partition)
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

  public void stop() {
    loop.close(); // Its interrupt fails the poll, which disconnects.
  }
}
