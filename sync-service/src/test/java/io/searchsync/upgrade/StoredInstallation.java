package io.searchsync.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.ops.driver.Checkout;
import io.searchsync.ops.driver.Daemons;
import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.process.Scratch;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.KafkaServer;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.ops.servers.SqlSession;
import io.searchsync.ops.servers.Tuning;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import tools.jackson.databind.JsonNode;

/**
 * Puts back what a release stored, as a stopped installation with an embedded broker. It has a
 * MySQL of its own, since fingerprints hold the database's name and that version's column types.
 */
final class StoredInstallation implements AutoCloseable {
  private static final String FIRST_MIGRATION =
      "schema/src/main/resources/db/control/V1__control_schema.sql";

  final SearchClient search = new SearchClient(SharedServers.search());
  final MySqlServer mysql = MySqlServer.launch(MySqlVersion.MYSQL_8_4, Tuning.LIGHT, List.of());
  final Database shop = mysql.createDatabase("shop");
  final Service service = new Service(shop, SharedServers.search());

  private final Path stored;

  /** The indices' names are fixed, so test runs that share a kept server take turns. */
  private final FileChannel turn =
      Await.unchecked(
          () ->
              FileChannel.open(
                  Path.of(
                      System.getProperty("java.io.tmpdir"),
                      "searchsync-upgrade-" + SharedServers.search().port() + ".lock"),
                  StandardOpenOption.CREATE,
                  StandardOpenOption.WRITE));

  StoredInstallation(String release) {
    stored = Checkout.resolve("sync-service/src/test/resources/stored/" + release);
  }

  void restore() throws IOException {
    turn.lock();
    Path data = service.folder().resolve("data");
    for (Path file : list("data")) {
      Scratch.write(data.resolve(file.getFileName()), Files.readString(file));
    }
    var topicIds =
        CompletableFuture.supplyAsync(
            () -> Await.unchecked(() -> restoreBroker(data.resolve("kafka"))), Daemons.POOL);
    for (Path file : list("definitions")) {
      service.define(nameOf(file), Files.readString(file));
    }
    shop.execute(read("shop.sql"));
    shop.execute(read("unwritten.sql"));
    try (SqlSession control = mysql.root()) {
      control.execute("CREATE DATABASE %1$s; USE %1$s".formatted(shop.controlSchema()));
      control.execute(Files.readString(Checkout.resolve(FIRST_MIGRATION)));
      control.execute(read("control.sql"));
      restoreIndices(control);
      Await.result(topicIds)
          .forEach(
              (index, ids) ->
                  control.execute(
                      "UPDATE search_index SET topic_ids = ? WHERE name = ?", ids, index));
      control.execute("UPDATE clock SET server = @@server_uuid");
      Map<String, Object> head = control.rows("SHOW BINARY LOG STATUS").get(0);
      control.execute(
          "UPDATE capture SET binlog_file = ?, binlog_offset = ?, binlog_created = 0",
          head.get("File"),
          head.get("Position"));
    }
  }

  List<String> physicalIndices() throws IOException {
    return list("indices").stream().map(StoredInstallation::nameOf).toList();
  }

  private void restoreIndices(SqlSession control) throws IOException {
    dropIndices();
    for (Path file : list("indices")) {
      String name = nameOf(file);
      String[] parts = Files.readString(file).split("\n", 2);
      search.put("/" + name, parts[0]);
      search.bulk(name, parts[1].getBytes(UTF_8));
      control.execute(
          "UPDATE generation SET physical_uuid = ? WHERE physical_name = ?",
          search.get("/" + name).path(name).at("/settings/index/uuid").asString(),
          name);
    }
  }

  /**
   * Another broker fills the folder. Gives each index's topic ids, as the control schema has them.
   */
  private Map<String, String> restoreBroker(Path folder)
      throws IOException, ExecutionException, InterruptedException {
    JsonNode topics = RestClient.JSON.readTree(read("kafka.json"));
    var ids = new HashMap<String, String>();
    try (KafkaServer kafka = KafkaServer.launch(Map.of("log.dirs", folder.toString()))) {
      Map<String, Object> client = Map.of("bootstrap.servers", kafka.bootstrapServers());
      try (Admin admin = Admin.create(client);
          var producer =
              new KafkaProducer<>(client, new ByteArraySerializer(), new ByteArraySerializer())) {
        CreateTopicsResult created =
            admin.createTopics(
                topics.propertyNames().stream()
                    .map(topic -> new NewTopic(topic, 1, (short) 1))
                    .toList());
        for (String topic : topics.propertyNames()) {
          String[] groupIndexLane = topic.split("\\.", -1);
          ids.merge(groupIndexLane[1], created.topicId(topic).get().toString(), "%s %s"::formatted);
          for (JsonNode record : topics.path(topic).path("records")) {
            byte[] key = record.path("key").asString().getBytes(UTF_8);
            byte[] value = HexFormat.of().parseHex(record.path("value").asString());
            producer.send(new ProducerRecord<>(topic, key, value)).get();
          }
          var committed = new OffsetAndMetadata(topics.path(topic).path("committed").asLong());
          admin
              .alterConsumerGroupOffsets(
                  groupIndexLane[0], Map.of(new TopicPartition(topic, 0), committed))
              .all()
              .get();
        }
      }
      kafka.stop();
    }
    return ids;
  }

  private String read(String file) throws IOException {
    return Files.readString(stored.resolve(file));
  }

  private List<Path> list(String folder) throws IOException {
    try (Stream<Path> files = Files.list(stored.resolve(folder))) {
      return files.sorted().toList();
    }
  }

  private static String nameOf(Path file) {
    return file.getFileName().toString().replaceFirst("\\.\\w+$", "");
  }

  /** A run that was killed may have left them on a kept server. */
  private void dropIndices() {
    search
        .get("/upgrade-*?expand_wildcards=all")
        .propertyNames()
        .forEach(index -> search.delete("/" + index));
  }

  @Override
  public void close() throws IOException {
    service.close();
    dropIndices();
    shop.close();
    mysql.close();
    turn.close();
  }
}
