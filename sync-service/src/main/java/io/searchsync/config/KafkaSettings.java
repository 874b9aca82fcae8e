package io.searchsync.config;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param bootstrapServers an external cluster; leave out for the embedded broker
 * @param properties passed to every Kafka client, for SASL and TLS
 * @param topicPrefix start of topic and consumer group names; by default searchsync- and the
 *     installation's id
 * @param partitions partitions of each topic created on an external cluster, and so the most
 *     instances that share one index's changes
 */
public record KafkaSettings(
    @DefaultValue List<String> bootstrapServers,
    @DefaultValue Map<String, String> properties,
    @Nullable String topicPrefix,
    @DefaultValue("6") int partitions) {

  public KafkaSettings {
    Require.that(
        bootstrapServers.stream().allMatch(server -> server.matches(".+:\\d{1,5}")),
        "bootstrap-servers",
        "must list brokers as host:port");
    Require.that(
        topicPrefix == null || topicPrefix.matches("[\\w.\\-]{1,32}"),
        "topic-prefix",
        "may hold up to 32 letters, digits, dots, dashes and underscores");
    Require.between(partitions, 1, 1000, "partitions");
  }

  /** Leaves out the properties, which hold passwords. */
  @Override
  public String toString() {
    return "KafkaSettings" + bootstrapServers;
  }

  public boolean embedded() {
    return bootstrapServers.isEmpty();
  }
}
