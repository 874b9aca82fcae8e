package io.searchsync.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;

/** How a topic is laid out on an external cluster: as safely as that cluster allows. */
final class NewTopics {
  private static final Duration RETENTION = Duration.ofDays(3);
  private static final short REPLICAS = 3;

  private NewTopics() {}

  /**
   * Asks for three replicas however many brokers are up, since Kafka places them on those that are
   * down too. A smaller cluster, or one with rules of its own, gets its own defaults.
   *
   * @param cluster creates a topic, or throws Kafka's refusal
   */
  static void create(String name, int partitions, Consumer<NewTopic> cluster) {
    Map<String, String> kept =
        Map.of("cleanup.policy", "delete", "retention.ms", Long.toString(RETENTION.toMillis()));
    var safest = new HashMap<>(kept);
    safest.put("min.insync.replicas", Integer.toString(REPLICAS - 1));
    for (Map<String, String> configs : List.of(safest, kept)) {
      try {
        cluster.accept(new NewTopic(name, partitions, REPLICAS).configs(configs));
        return;
      } catch (InvalidConfigurationException
          | InvalidRequestException
          | PolicyViolationException e) {
        // The next asks for less. Too few brokers count as an invalid configuration too.
      }
    }
    cluster.accept(new NewTopic(name, Optional.of(partitions), Optional.empty()).configs(kept));
  }
}
