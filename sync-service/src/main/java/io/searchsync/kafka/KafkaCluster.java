package io.searchsync.kafka;

import io.searchsync.base.Failures;
import io.searchsync.base.Pause;
import io.searchsync.base.Threads;
import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.DataFolder;
import io.searchsync.config.KafkaSettings;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/** The external cluster, or the embedded broker that stands in for one. */
@Component
public class KafkaCluster implements AutoCloseable {
  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(8);

  private final ConfigFile config;
  private final KafkaSettings settings;
  private final @Nullable EmbeddedBroker broker;
  private @Nullable Admin admin;

  @Autowired
  KafkaCluster(ConfigFile config, DataFolder folder) {
    this(
        config,
        config.settings().kafka().embedded() ? new EmbeddedBroker(folder.path("kafka")) : null);
  }

  private KafkaCluster(ConfigFile config, @Nullable EmbeddedBroker broker) {
    this.config = config;
    this.broker = broker;
    settings = config.settings().kafka();
  }

  /** The configured external cluster, for a command that has no data folder. */
  public static KafkaCluster external(ConfigFile config) {
    return new KafkaCluster(config, (EmbeddedBroker) null);
  }

  /** Client properties: {@code defaults}, then the user's. */
  Map<String, Object> properties(Map<String, Object> defaults) {
    var properties =
        new HashMap<String, Object>(
            Map.of(
                "request.timeout.ms",
                8000,
                "socket.connection.setup.timeout.ms",
                4000,
                "socket.connection.setup.timeout.max.ms",
                8000,
                "metadata.max.age.ms",
                10_000,
                "retry.backoff.ms",
                25,
                "enable.metrics.push",
                false,
                "metric.reporters",
                ""));
    properties.putAll(defaults);
    if (broker != null) {
      properties.putAll(broker.clientProperties());
    } else {
      properties.put("bootstrap.servers", String.join(",", settings.bootstrapServers()));
      properties.putAll(settings.properties());
      ClientTimeouts.reconcile(properties, settings.properties().keySet());
    }
    return properties;
  }

  /** A consumer that is told where to read, and commits nothing. */
  KafkaConsumer<byte[], byte[]> readerOutsideGroup(int recordsPerPoll) {
    Map<String, Object> properties =
        properties(Map.of("fetch.max.wait.ms", 10, "fetch.max.bytes", 8 * 1024 * 1024));
    properties.putAll(
        Map.of(
            "auto.offset.reset",
            "earliest",
            "enable.auto.commit",
            false,
            "allow.auto.create.topics",
            false,
            "max.poll.records",
            recordsPerPoll));
    return new KafkaConsumer<>(
        properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  synchronized Admin admin() {
    if (admin == null) {
      admin =
          Admin.create(properties(Map.of("default.api.timeout.ms", (int) CALL_TIMEOUT.toMillis())));
    }
    return admin;
  }

  /** The cluster's id. Also serves to ask whether it answers. */
  public String id() {
    Admin asked = admin();
    try {
      return await(asked.describeCluster().clusterId());
    } catch (TimeoutException e) {
      discard(asked);
      throw e;
    }
  }

  /** A client that has sat out a silent outage may never ask for the cluster's nodes again. */
  private void discard(Admin client) {
    synchronized (this) {
      if (client.equals(admin)) {
        admin = null;
      }
    }
    // Other threads' calls end by their own timeouts.
    Threads.named("kafka-admin-close").newThread(() -> client.close(CALL_TIMEOUT)).start();
  }

  /**
   * As {@link #id}, at start-up.
   *
   * @throws BadInputException if waiting would not help
   */
  public String connect() {
    try {
      return id();
    } catch (AuthenticationException e) {
      throw new BadInputException(
          "%s: Kafka refused the login: %s. Check the SASL and TLS properties."
              .formatted(config.place("kafka.properties"), Failures.rootMessage(e)));
    } catch (KafkaException e) {
      if (admin == null
          && !(e instanceof TimeoutException)
          && !Failures.rootMessage(e).contains("resolvable")) {
        // The client's own message may quote the JAAS line, password and all.
        throw new BadInputException(
            "%s: the Kafka client refuses these properties (%s). Check their names and values against Kafka's documentation."
                .formatted(
                    config.place("kafka.properties"),
                    Failures.rootMessage(e).replaceAll("'.*'|\".*\"", "...")));
      }
      throw e;
    }
  }

  /**
   * Makes a topic's acknowledged records safe from a power cut. An external cluster has replicas
   * for that.
   */
  void sync(String topic) {
    if (broker != null) {
      broker.sync(topic);
    }
  }

  static <T> T await(Future<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      throw new Pause.Stopped(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException failure
          ? failure
          : new KafkaException(e.getCause());
    }
  }

  @Override
  public synchronized void close() {
    if (admin != null) {
      admin.close(Duration.ZERO);
    }
    if (broker != null) {
      broker.close();
    }
  }
}
