package io.searchsync.kafka;

import io.searchsync.base.Failures;
import io.searchsync.base.Hashes;
import io.searchsync.base.Pause;
import io.searchsync.config.KafkaSettings;
import io.searchsync.config.Settings;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Indices;
import io.searchsync.control.SearchIndex;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Each index's topics: their names, that they exist, and where they end. */
@Component
public class LaneTopics {
  /** Kafka answers, and will not give one index its topics. Other indices can go on. */
  public static final class Refused extends Failures.Explained {
    private Refused(String topic, ApiException cause) {
      super(
          (cause instanceof AuthorizationException
              ? "Kafka: the topic %s does not exist, and this account may not create it, or may not see it. Create it, or allow Create, Read and Write on it."
                  .formatted(topic)
              : "Kafka: the topic %s cannot be created (%s). Mend that, or create it yourself."
                  .formatted(topic, Failures.rootMessage(cause))),
          cause);
    }
  }

  private final KafkaCluster kafka;
  private final KafkaSettings settings;
  private final ControlSchema control;
  private final Indices indices;
  private final LostRecords lost;

  LaneTopics(
      KafkaCluster kafka,
      Settings settings,
      ControlSchema control,
      Indices indices,
      LostRecords lost) {
    this.kafka = kafka;
    this.settings = settings.kafka();
    this.control = control;
    this.indices = indices;
    this.lost = lost;
  }

  /** Also the consumer group's name. */
  public String prefix() {
    return Objects.requireNonNullElse(
        settings.topicPrefix(), "searchsync-" + control.installation());
  }

  public String name(String index, Lane lane) {
    return named(
        indices
            .find(index)
            .or(
                () ->
                    indices.removed().stream().filter(one -> one.name().equals(index)).findFirst())
            .map(SearchIndex::topicName)
            .orElse(index),
        lane);
  }

  private String named(String topicName, Lane lane) {
    return prefix() + "." + topicName + "." + lane.name().toLowerCase(Locale.ROOT);
  }

  /**
   * Creates what is missing. Topics that are not the ones last seen have lost records, which owes a
   * reconcile.
   *
   * @throws Refused if Kafka answers, and does not allow it
   */
  public List<TopicPartition> ensure(String index) {
    List<TopicDescription> topics = describeOrCreate(index);
    String ids =
        topics.stream().map(topic -> topic.topicId().toString()).collect(Collectors.joining(" "));
    if (!ids.equals(indices.find(index).map(SearchIndex::topicIds).orElse(null))) {
      indices
          .refresh()
          .find(index)
          .filter(stored -> !ids.equals(stored.topicIds()))
          .ifPresent(
              stored ->
                  control.transaction(
                      () -> {
                        if (stored.topicIds() != null) {
                          lost.owe(index, "its Kafka topics were replaced");
                        }
                        lost.forget(index);
                        indices.setTopicIds(index, ids);
                      }));
    }
    return topics.stream().flatMap(LaneTopics::partitions).toList();
  }

  private List<TopicDescription> describeOrCreate(String index) {
    var topics = new ArrayList<TopicDescription>();
    for (Lane lane : Lane.values()) {
      String topic = name(index, lane);
      try {
        topics.add(describeOrCreateTopic(topic));
      } catch (RetriableException | AuthenticationException ofTheCluster) {
        throw ofTheCluster;
      } catch (ApiException e) {
        if (e instanceof InvalidTopicException) {
          rename(index);
        }
        if (name(index, lane).equals(topic)) {
          throw new Refused(topic, e);
        }
        return describeOrCreate(index);
      }
    }
    return topics;
  }

  /**
   * Kafka takes a dot and an underscore for the same, so of a.b and a_b the later one needs another
   * name. No index has a capital letter.
   */
  private void rename(String index) {
    indices.setTopicName(
        index, index + "-X" + HexFormat.of().formatHex(Hashes.sha256(index), 0, 4));
  }

  private TopicDescription describeOrCreateTopic(String topic) {
    for (int attempt = 0; ; attempt++) {
      try {
        return KafkaCluster.await(kafka.admin().describeTopics(List.of(topic)).allTopicNames())
            .values()
            .iterator()
            .next();
      } catch (UnknownTopicOrPartitionException e) {
        if (attempt == 0) {
          create(topic);
        } else if (attempt < 8) {
          Pause.millis(
              Pause.backoffMillis(attempt)); // Brokers learn of a new topic a moment later.
        } else {
          throw e;
        }
      }
    }
  }

  private void create(String topic) {
    Consumer<NewTopic> cluster =
        wanted -> KafkaCluster.await(kafka.admin().createTopics(List.of(wanted)).all());
    try {
      if (settings.embedded()) {
        cluster.accept(new NewTopic(topic, 1, (short) 1));
      } else {
        NewTopics.create(topic, settings.partitions(), cluster);
      }
    } catch (TopicExistsException createdMeanwhile) {
      // By another thread or instance.
    }
  }

  public void delete(String index, @Nullable String renamed) {
    lost.forget(index);
    String topicName = Objects.requireNonNullElse(renamed, index);
    try {
      KafkaCluster.await(
          kafka
              .admin()
              .deleteTopics(Stream.of(Lane.values()).map(lane -> named(topicName, lane)).toList())
              .all());
    } catch (UnknownTopicOrPartitionException | AuthorizationException notOurs) {
      // Already gone, or made by an operator who keeps them.
    }
  }

  public Map<TopicPartition, Long> endOffsets(List<TopicPartition> partitions) {
    var request =
        partitions.stream()
            .collect(Collectors.toMap(partition -> partition, partition -> OffsetSpec.latest()));
    return KafkaCluster.await(kafka.admin().listOffsets(request).all()).entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
  }

  /** The partitions of those topics that exist. Creates nothing. */
  List<TopicPartition> partitions(Collection<String> names) {
    var partitions = new ArrayList<TopicPartition>();
    for (var topic : kafka.admin().describeTopics(names).topicNameValues().values()) {
      try {
        partitions(KafkaCluster.await(topic)).forEach(partitions::add);
      } catch (UnknownTopicOrPartitionException | AuthorizationException e) {
        // Its index is being removed, or the next check of the index mends or reports this.
      }
    }
    return partitions;
  }

  private static Stream<TopicPartition> partitions(TopicDescription topic) {
    return topic.partitions().stream()
        .map(partition -> new TopicPartition(topic.name(), partition.partition()));
  }
}
