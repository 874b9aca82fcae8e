package io.searchsync.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.searchsync.base.Failures;
import io.searchsync.config.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/**
 * A KRaft broker inside this process, on loopback, behind a password that lives as long as it does.
 */
final class EmbeddedBroker implements AutoCloseable {
  private final Path folder;
  private final int port = freePort();
  private final String password = UUID.randomUUID().toString();
  private final CompletableFuture<KafkaRaftServer> server;

  /** Starts in the background, beside the rest of the service. */
  EmbeddedBroker(Path folder) {
    this.folder = folder;
    server =
        CompletableFuture.supplyAsync(
            this::start, task -> new Thread(task, "broker-start").start());
  }

  /** Waits until the broker is up. */
  Map<String, Object> clientProperties() {
    try {
      server.join();
    } catch (RuntimeException e) {
      throw new BadInputException(
          "The embedded broker cannot start from %s: %s. Move that folder away; a reconcile will make up for its records."
              .formatted(folder, Failures.rootMessage(e)));
    }
    return Map.of(
        "bootstrap.servers",
        "127.0.0.1:" + port,
        "security.protocol",
        "SASL_PLAINTEXT",
        "sasl.mechanism",
        "PLAIN",
        "sasl.jaas.config",
        login());
  }

  /**
   * Forces a topic's records to disk. Doing so only before the position moves keeps fsync off each
   * change's path.
   */
  void sync(String topic) {
    try (Stream<Path> files = Files.list(folder.resolve(topic + "-0"))) {
      for (Path segment : files.filter(file -> file.toString().endsWith(".log")).toList()) {
        force(segment);
      }
      force(folder.resolve(topic + "-0"));
    } catch (NoSuchFileException removed) {
      // Retention or the index's removal took it: nothing is left to lose.
    } catch (IOException e) {
      throw new Failures.Explained(
          "Kafka: cannot write the embedded broker's folder: " + e.getMessage(), e);
    }
  }

  private static void force(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(false);
    } catch (NoSuchFileException expired) {
      // Retention removed this segment after it was listed.
    }
  }

  private KafkaRaftServer start() {
    if (!Files.exists(folder.resolve("meta.properties"))) {
      try {
        new Formatter()
            .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
            .setNodeId(1)
            .setClusterId(Uuid.randomUuid().toString())
            .setControllerListenerName("CONTROLLER")
            .addDirectory(folder.toString())
            .setMetadataLogDirectory(folder.toString())
            .run();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
    var started = new KafkaRaftServer(KafkaConfig.fromProps(properties(), false), Time.SYSTEM);
    started.startup();
    return started;
  }

  private Properties properties() {
    int controllerPort = freePort();
    var properties = new Properties();
    try (InputStream fixed =
        requireNonNull(getClass().getResourceAsStream("/embedded-broker.properties"))) {
      properties.load(fixed);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    properties.put("log.dirs", folder.toString());
    properties.put(
        "listeners",
        "BROKER://127.0.0.1:%d,CONTROLLER://127.0.0.1:%d".formatted(port, controllerPort));
    properties.put("controller.quorum.voters", "1@127.0.0.1:" + controllerPort);
    properties.put("listener.name.broker.plain.sasl.jaas.config", login());
    properties.put("listener.name.controller.plain.sasl.jaas.config", login());
    return properties;
  }

  private String login() {
    return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"searchsync\" password=\"%s\" user_searchsync=\"%s\";"
        .formatted(password, password);
  }

  private static int freePort() {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    server.thenAccept(KafkaRaftServer::shutdown).exceptionally(neverStarted -> null).join();
  }
}
