package io.searchsync.kafka;

import static java.util.Objects.requireNonNull;

import io.searchsync.base.Holdups;
import io.searchsync.base.Loop;
import io.searchsync.config.Settings;
import io.searchsync.control.Indices;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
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
  private final LostRecords lost;
  private final EventSink sink;
  private final LaneSubscription subscription;
  private final Loop loop;
  private final GroupOffsets offsets;
  private final Map<TopicPartition, PartitionProgress> progress = new HashMap<>();
  private long lastCommitNanos = System.nanoTime();

  LaneConsumer(
      KafkaCluster kafka,
      LaneTopics topics,
      Indices indices,
      LostRecords lost,
      EventSink sink,
      Holdups holdups,
      Settings settings,
      GroupOffsets offsets) {
    this.offsets = offsets;
    this.topics = topics;
    this.lost = lost;
    this.sink = sink;
    subscription =
        new LaneSubscription(kafka, topics, indices, settings.kafka().embedded(), this::forget);
    loop =
        new Loop(
            "lane-consumer",
            Duration.ofMillis(100),
            holdups.reporting("reading the lanes", this::pollForAWhile));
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
      Set<TopicPartition> moved = takeUpAssigned(client);
      records.partitions().stream()
          .filter(partition -> !moved.contains(partition))
          .forEach(partition -> deliver(partition, records.records(partition)));
    } catch (InvalidOffsetException e) {
      startOver(client, e);
    }
    Set<String> full =
        sink.dispatch().stream()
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

    boolean unreadable = false;
    for (ConsumerRecord<byte[], byte[]> record : records) {
      List<Event> events = EventRecord.decode(record.key(), record.value());
      if (events.isEmpty()) {
        unreadable = true;
        continue;
      }
      sink.accept(
          new Destination(source.index(), events.get(0).generation(), source.lane()),
          events,
          delivery);
    }
    if (unreadable) {
      lost(partition, "a Kafka record was in an unknown format");
    }
  }

  /**
   * Looks at where the group stands in partitions that are new to this client, and gives those
   * whose offset was not its own. Records before that may never have been written.
   */
  private Set<TopicPartition> takeUpAssigned(KafkaConsumer<byte[], byte[]> client) {
    var assigned = new HashSet<>(client.assignment());
    assigned.removeAll(progress.keySet());
    if (assigned.isEmpty()) {
      return Set.of();
    }
    var moved = new HashSet<TopicPartition>();
    Map<TopicPartition, OffsetAndMetadata> commits = client.committed(assigned);
    for (TopicPartition partition : assigned) {
      OffsetAndMetadata commit = commits.get(partition);
      String topicIds =
          subscription.source(partition).map(LaneSubscription.Source::topicIds).orElse(null);
      progress.put(partition, new PartitionProgress());
      if (commit != null && topicIds != null && !GroupOffsets.isSigned(commit, topicIds)) {
        // The end is taken before the debt, so that its pass sees whatever lies before.
        long end = requireNonNull(client.endOffsets(List.of(partition)).get(partition));
        if (!offsets.awaitsSignature(partition.topic())) {
          lost(
              partition,
              "the consumer group's offset was moved, past Kafka records that may not have been written");
        }
        goOnFrom(client, partition, Math.min(commit.offset(), end));
        moved.add(partition);
      }
    }
    return moved;
  }

  /** There is no committed offset yet, or the records at it are gone. */
  private void startOver(KafkaConsumer<byte[], byte[]> client, InvalidOffsetException cause) {
    client
        .beginningOffsets(cause.partitions())
        .forEach(
            (partition, first) -> {
              if (first > 0 || cause instanceof OffsetOutOfRangeException) {
                lost(partition, LostRecords.LOST);
              }
              goOnFrom(client, partition, first);
            });
  }

  private void goOnFrom(
      KafkaConsumer<byte[], byte[]> client, TopicPartition partition, long offset) {
    forget(partition::equals);
    progress.computeIfAbsent(partition, key -> new PartitionProgress()).deliver(offset);
    client.seek(partition, offset);
  }

  private void lost(TopicPartition partition, String reason) {
    subscription.source(partition).ifPresent(source -> lost.owe(source.index(), reason));
  }

  private void commit(KafkaConsumer<byte[], byte[]> client) {
    if (System.nanoTime() - lastCommitNanos < POLL.toNanos()) {
      return;
    }
    var settled = new HashMap<TopicPartition, OffsetAndMetadata>();
    progress.forEach(
        (partition, state) ->
            state
                .uncommitted()
                .ifPresent(
                    offset ->
                        subscription
                            .source(partition)
                            .ifPresent(
                                source ->
                                    settled.put(
                                        partition,
                                        GroupOffsets.signed(offset, source.topicIds())))));
    if (settled.isEmpty()) {
      return;
    }
    lastCommitNanos = System.nanoTime();
    Map<TopicPartition, PartitionProgress> committing = Map.copyOf(progress);
    // Every event before these offsets is written or dead-lettered. A failed commit is tried again.
    client.commitAsync(
        settled,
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
