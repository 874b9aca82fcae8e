package io.searchsync.ops.servers;

import io.searchsync.ops.process.Child;
import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Loopback;
import io.searchsync.ops.process.Scratch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka cluster of one node. It always runs as a local process, from the kafka_2.13 on this JVM's
 * class path, since that needs nothing installed.
 */
public final class KafkaServer extends Server {
  private static final String DEFAULTS =
      """
      process.roles=broker,controller
      node.id=1
      listeners=CLIENT://%1$s:%2$d,INTERNAL://%1$s:%3$d,CONTROLLER://%1$s:%4$d
      listener.security.protocol.map=CLIENT:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
      inter.broker.listener.name=INTERNAL
      controller.listener.names=CONTROLLER
      controller.quorum.voters=1@%1$s:%4$d
      log.dirs=%5$s
      auto.create.topics.enable=false
      offsets.topic.replication.factor=1
      offsets.topic.num.partitions=1
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      group.initial.rebalance.delay.ms=0
      log.cleaner.dedupe.buffer.size=4194304
      """;

  KafkaServer(int port, @Nullable Host host) {
    super(port, host);
  }

  /** Starts a broker with further properties. The listener that clients use is named CLIENT. */
  public static KafkaServer launch(Map<String, String> properties) {
    int port = Loopback.freePort();
    Path folder = Scratch.folder("kafka");
    var text =
        new StringBuilder(
            DEFAULTS.formatted(
                Loopback.HOST,
                port,
                Loopback.freePort(),
                Loopback.freePort(),
                folder.resolve("data")));
    properties.forEach((key, value) -> text.append(key).append('=').append(value).append('\n'));
    String file = Scratch.write(folder.resolve("server.properties"), text.toString()).toString();
    String clusterId = UUID.randomUUID().toString().replace("-", "").substring(0, 21) + "A";
    Command.of(java("kafka.tools.StorageTool", "format", "-t", clusterId, "-c", file)).check();
    var server = new KafkaServer(port, new LocalHost(folder, java("kafka.Kafka", file), Map.of()));
    server.start();
    return server;
  }

  /**
   * Starts a broker whose clients must sign in with SASL_PLAINTEXT and the PLAIN mechanism. The
   * user admin may do anything, and the user searchsync what ACLs allow.
   */
  public static KafkaServer launchWithSasl(String password) {
    return launch(
        Map.of(
            "authorizer.class.name",
            "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users",
            "User:ANONYMOUS;User:admin",
            "listener.security.protocol.map",
            "CLIENT:SASL_PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT",
            "sasl.enabled.mechanisms",
            "PLAIN",
            "listener.name.client.plain.sasl.jaas.config",
            "org.apache.kafka.common.security.plain.PlainLoginModule required user_admin=\"%s\" user_searchsync=\"%s\";"
                .formatted(password, password)));
  }

  public String bootstrapServers() {
    return host() + ":" + port();
  }

  @Override
  boolean answers() {
    return Loopback.accepts(port()); // The broker binds its listeners last.
  }

  private static List<String> java(String... arguments) {
    var command = new ArrayList<>(List.of(Child.java(), "-Xmx512m"));
    command.addAll(Tuning.LIGHT_JVM);
    // Logback, where a test's class path has it, would otherwise log at DEBUG.
    command.add("-Dlogback.configurationFile=io/searchsync/ops/servers/kafka-logback.xml");

    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(arguments));
    return command;
  }
}
