package io.searchsync.kafka;

import io.searchsync.control.Indices;
import io.searchsync.control.Instances;
import io.searchsync.control.SearchIndex;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** Keeps a Kafka client subscribed to the lanes of every index. Belongs to the polling thread. */
final class LaneSubscription {
  /** What a topic is for. */
  record Source(String index, Lane lane, String topicIds) {}

  private static final int EVENTS_PER_POLL = 20_000;

  private final KafkaCluster kafka;
  private final LaneTopics topics;
  private final Indices indices;
  private final boolean embedded;
  private final Consumer<Predicate<TopicPartition>> onRevoked;
  private Map<String, Source> sources = Map.of();
  private Collection<SearchIndex> followed = List.of();
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;

  /**
   * @param onRevoked told which partitions are no longer this client's
   */
  LaneSubscription(
      KafkaCluster kafka,
      LaneTopics topics,
      Indices indices,
      boolean embedded,
      Consumer<Predicate<TopicPartition>> onRevoked) {
    this.kafka = kafka;
    this.topics = topics;
    this.indices = indices;
    this.embedded = embedded;
    this.onRevoked = onRevoked;
  }

  /** The client, unless there is no lane to read. */
  Optional<KafkaConsumer<byte[], byte[]>> client() {
    followIndices();
    return sources.isEmpty() ? Optional.empty() : Optional.ofNullable(consumer);
  }

  /** Empty for an index that was removed, while the group has not rebalanced yet. */
  Optional<Source> source(TopicPartition partition) {
    return Optional.ofNullable(sources.get(partition.topic()));
  }

  @SuppressWarnings("ReferenceEquality") // Each refresh gives another, and comparing them is dear.
  private void followIndices() {
    Collection<SearchIndex> all = indices.all();
    if (consumer != null && all == followed) {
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
                EVENTS_PER_POLL / Packs.MOST_EVENTS,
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
      onRevoked.accept(partition -> !names.contains(partition.topic()));
      client.assign(names.stream().map(name -> new TopicPartition(name, 0)).toList());
      return;
    }
    client.subscribe(
        names,
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            onRevoked.accept(partitions::contains);
          }

          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}
        });
  }

  void disconnect() {
    onRevoked.accept(partition -> true);
    sources = Map.of();
    KafkaConsumer<byte[], byte[]> closing = consumer;
    consumer = null;
    if (closing != null) {
      // Leaving the group takes a request, which an interrupt would cut short.
      Thread.interrupted();
      closing.close(CloseOptions.timeout(Duration.ofSeconds(1)));
    }
  }
}
