package io.searchsync.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The service's own choices give way to the user's and the cluster's. */
class KafkaDefaultsTest {
  @ParameterizedTest
  @CsvSource({
    "request.timeout.ms, 30000, default.api.timeout.ms, 30000",
    "request.timeout.ms, 30000, delivery.timeout.ms, 30005",
    "request.timeout.ms, 1000, delivery.timeout.ms, 15000",
    "request.timeout.ms, soon, delivery.timeout.ms, 15000",
    "linger.ms, 10000, delivery.timeout.ms, 18000",
    "delivery.timeout.ms, 5000, request.timeout.ms, 4995",
    "default.api.timeout.ms, 5000, request.timeout.ms, 5000",
    "heartbeat.interval.ms, 10000, session.timeout.ms, 30000",
    "group.protocol, consumer, session.timeout.ms, null"
  })
  void timeoutsFollowTheUsers(String set, String to, String other, String becomes) {
    var properties =
        new HashMap<String, Object>(
            Map.of(
                "request.timeout.ms",
                8000,
                "default.api.timeout.ms",
                8000,
                "delivery.timeout.ms",
                15_000,
                "linger.ms",
                5,
                "session.timeout.ms",
                8000,
                "heartbeat.interval.ms",
                500));
    properties.put(set, to);
    ClientTimeouts.reconcile(properties, Set.of(set));

    assertThat(properties).containsEntry(set, to);
    assertThat(String.valueOf(properties.get(other))).isEqualTo(becomes);
  }

  @Test
  void topicsAreAsSafeAsTheClusterAllows() {
    NewTopic usual = created(topic -> {});
    assertThat(usual.replicationFactor()).isEqualTo((short) 3);
    assertThat(usual.configs()).containsEntry("min.insync.replicas", "2");

    NewTopic ruled =
        created(
            topic -> {
              if (topic.configs().containsKey("min.insync.replicas")) {
                throw new PolicyViolationException("forbidden");
              }
            });
    assertThat(ruled.replicationFactor()).isEqualTo((short) 3);
    assertThat(ruled.configs()).containsOnlyKeys("cleanup.policy", "retention.ms");

    NewTopic small =
        created(
            topic -> {
              if (topic.replicationFactor() > 2) {
                throw new InvalidReplicationFactorException("two brokers");
              }
            });
    assertThat(small.replicationFactor()).as("the cluster's default").isEqualTo((short) -1);
  }

  private static NewTopic created(Consumer<NewTopic> rules) {
    var created = new ArrayList<NewTopic>();
    NewTopics.create("goods", 6, rules.andThen(created::add));
    assertThat(created).hasSize(1);
    return created.get(0);
  }
}
