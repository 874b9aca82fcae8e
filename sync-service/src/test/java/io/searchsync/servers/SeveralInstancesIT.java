package io.searchsync.servers;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.Daemons;
import io.searchsync.ops.driver.HeldBulk;
import io.searchsync.ops.driver.SearchProxy;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.Names;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.scenario.Scenario;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/** One installation on an external Kafka cluster. Each test goes on from the one before it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("once")
class SeveralInstancesIT {
  private static final String WRITTEN = "searchsync_documents_written_total";
  private static final String EXPECTED =
      """
      SELECT g.id, JSON_OBJECT('price', price, 'brand', JSON_OBJECT('name', b.name)) AS doc
      FROM $goods g JOIN $brands b ON b.id = g.brand_id""";

  private final Database database = SharedServers.mysql().createDatabase();
  private final SearchProxy firstsProxy = new SearchProxy(SharedServers.search());
  private final String topicPrefix = Names.unique("several");
  private final Service first = instance().through(firstsProxy);
  private final Service second = instance();
  private final Service writer = instance().set("searchsync.roles", List.of("writer"));
  private final Service intruder = new Service(database, SharedServers.search()).withStateInMysql();
  private final Scenario shop = new Scenario(database, second, SharedServers.search());

  private Service instance() {
    return new Service(database, SharedServers.search())
        .withStateInMysql()
        .set("searchsync.kafka.bootstrap-servers", SharedServers.kafka().bootstrapServers())
        .set("searchsync.kafka.topic-prefix", topicPrefix)
        .set("searchsync.kafka.properties", Map.of("request.timeout.ms", "30000"))
        .set("searchsync.reconcile.schedule", "off");
  }

  @BeforeAll
  void startTwoWithTheSameFile() {
    shop.sql(
        """
        CREATE TABLE $brands (id INT PRIMARY KEY, name VARCHAR(20));
        CREATE TABLE $goods (id INT PRIMARY KEY, price INT, brand_id INT, KEY (brand_id));
        CREATE TABLE $digits (d INT PRIMARY KEY);
        INSERT INTO $digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
        INSERT INTO $brands VALUES (0, 'even'), (1, 'odd');
        INSERT INTO $goods SELECT a.d * 1000 + b.d * 100 + c.d * 10 + e.d, 1, e.d % 2
          FROM $digits a, $digits b, $digits c, $digits e WHERE a.d < 4""");
    String definition =
        """
        table: $goods
        fields:
          price:
          brand: {one: $brands, join: {brand_id: id}, fields: [name]}
        """;
    Stream.of(first, second, writer)
        .forEach(each -> each.define(shop.index, shop.expand(definition)));
    first.start().admin().sync(shop.index);
    second.start();
  }

  @AfterAll
  void stopAll() {
    Stream.of(first, second, writer, intruder).forEach(Service::close);
    shop.close();
    firstsProxy.close();
    database.close();
  }

  @Test
  @Order(1)
  void oneCapturesAndBothWrite() {
    intruder.launch(); // It takes a lease's length to be refused, which a later test awaits.
    double before = first.admin().metric(WRITTEN, shop.index);

    second.await(
        "the group to give the second instance a share",
        () -> {
          shop.sql("UPDATE $goods SET price = price + 1 WHERE id < 100");
          shop.sync();
          return second.admin().metric(WRITTEN, shop.index) > 0;
        });

    shop.assertEquals(EXPECTED);
    assertThat(first.admin().metric(WRITTEN, shop.index)).isGreaterThan(before);
    assertThat(capturer()).isEqualTo(idOf(first));
    assertThat(second.admin().metric("searchsync_changes_seen_total", shop.index)).isZero();
    assertThat(shop.status().path("generations")).hasSize(1);
  }

  @Test
  @Order(2)
  void countersOfEveryInstanceAreFlushedForWhoeverWaits() {
    try (Scenario counted = shop.sibling()) {
      String definition =
          "{table: $goods, where: id < 100, counter-delay: %s, fields: {price: {counter: true}}}";
      String expected = "SELECT id, JSON_OBJECT('price', price) AS doc FROM $goods WHERE id < 100";
      counted.define(definition.formatted("1h"));
      // However the group has shared out the partitions, one of the two lacks some of them.
      for (Service asked : List.of(first, second, first, second)) {
        shop.sql("UPDATE $goods SET price = price + 1 WHERE id < 100");
        asked.admin().sync(counted.index);
        assertThat(
                counted.search.sources(counted.index).values().stream()
                    .mapToLong(document -> document.path("price").asLong())
                    .sum())
            .isEqualTo(shop.number("SELECT SUM(price) FROM $goods WHERE id < 100"));
      }
      counted.assertEquals(expected);

      counted.define(definition.formatted("0s").replace("100", "101"));
      String counters = topicPrefix + "." + counted.index + ".counters";
      try (Admin kafka =
          Admin.create(Map.of("bootstrap.servers", SharedServers.kafka().bootstrapServers()))) {
        long before = committed(kafka, counters);
        shop.sql("UPDATE $goods SET price = price + 1 WHERE id < 10");
        second.await(
            "the offsets of both generations", () -> committed(kafka, counters) >= before + 20);
      }
    }
  }

  private long committed(Admin kafka, String topic) {
    return Await.unchecked(
            () -> kafka.listConsumerGroupOffsets(topicPrefix).partitionsToOffsetAndMetadata().get())
        .entrySet()
        .stream()
        .filter(commit -> commit.getKey().topic().equals(topic))
        .mapToLong(commit -> commit.getValue().offset())
        .sum();
  }

  @Test
  @Order(2)
  void pauseWaitsForTheWriteOfAnotherInstance() {
    HeldBulk held = firstsProxy.holdNextBulk();
    shop.sql("UPDATE $goods SET price = price + 1 WHERE id < 100");
    held.awaitArrival();
    var pause = Daemons.run(() -> second.admin().post(shop.path("/pause")));
    first.admin().awaitState(shop.index, "paused");
    String clock = "SELECT tick FROM " + database.controlSchema() + ".clock";
    long paused = database.number(clock);
    second.await("both to have reported", () -> database.number(clock) > paused + 2_500_000);
    assertThat(pause).isNotDone();

    held.release();
    pause.join();
    second.admin().post(shop.path("/resume"));
    first.admin().awaitState(shop.index, "live");
    shop.assertEquals(EXPECTED);
  }

  @Test
  @Order(2)
  void changesThatAFrozenWriterHoldsAreLag() {
    second.freeze();
    try {
      shop.sql("UPDATE $goods SET price = price + 1 WHERE id < 100");
      first.await(
          "the lag to show",
          () -> {
            JsonNode status = first.admin().status(shop.index);
            return status.path("lagMillis").asLong()
                > 2000 + status.path("captureLagMillis").asLong();
          });
    } finally {
      second.thaw();
    }
    shop.assertEquals(EXPECTED);
  }

  @Test
  @Order(3)
  void topicsKeepRecordsForDaysOverSeveralPartitions() throws Exception {
    String topic = topicPrefix + "." + shop.index + ".changes";
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    try (Admin kafka =
        Admin.create(Map.of("bootstrap.servers", SharedServers.kafka().bootstrapServers()))) {
      var config = kafka.describeConfigs(List.of(resource)).all().get(60, SECONDS).get(resource);
      var topics = kafka.describeTopics(List.of(topic)).allTopicNames().get(60, SECONDS);

      assertThat(topics.get(topic).partitions()).hasSize(6);
      assertThat(config.get("retention.ms").value()).isEqualTo("259200000");
    }
  }

  @Test
  @Order(4)
  void instancesJoinAndLeaveDuringAReindex() {
    JsonNode job = shop.admin().post(shop.path("/reindex?rate=20"));
    String jobPath = "/api/jobs/" + job.path("id").asString();
    writer.start();
    writer.await(
        "the writer to take a page of the load",
        () -> writer.admin().metric(WRITTEN, shop.index) > 0);

    shop.sql("UPDATE $brands SET name = 'uneven' WHERE id = 1; DELETE FROM $goods WHERE id < 5");
    assertThat(writer.admin().get(jobPath).path("state").asString()).isEqualTo("running");
    assertThat(writer.admin().call("PATCH", jobPath + "?rate=0", null).status()).isEqualTo(200);
    writer.stop();

    first.admin().awaitSuccess(job);
    shop.assertEquals(EXPECTED);
    assertThat(first.admin().reconcile(shop.index, false).path("clean").asBoolean()).isTrue();
  }

  @Test
  @Order(5)
  void anInstanceWithItsOwnEmbeddedBrokerIsRefused() {
    assertThat(intruder.awaitExit()).isEqualTo(1);
    assertThat(intruder.log()).contains("kafka.bootstrap-servers", "its own embedded broker");
  }

  @Test
  @Order(6)
  void anInstallationOfAnotherDatabaseIsRefused() {
    database.execute("GRANT SELECT ON sys.* TO " + database.user());

    assertThat(intruder.set("searchsync.mysql.database", "sys").launch().awaitExit()).isEqualTo(1);
    assertThat(intruder.log())
        .contains("syncs the database " + database.name(), "mysql.control-schema");
  }

  @Test
  @Order(7)
  void aFrozenInstanceWakesUpAndWritesNothingStale() {
    HeldBulk held = firstsProxy.holdNextBulk();
    shop.sql("UPDATE $goods SET price = 50 WHERE id < 200");
    held.awaitArrival();
    first.freeze();

    shop.sql("UPDATE $goods SET price = 60 WHERE id < 100; DELETE FROM $goods WHERE price = 50");
    shop.assertEquals(EXPECTED);
    assertThat(capturer()).isEqualTo(idOf(second));

    second.awaitLog("takes over capture");

    first.thaw();
    held.release();
    shop.sql("UPDATE $goods SET price = 70 WHERE id BETWEEN 50 AND 300");
    first.admin().sync(shop.index);
    shop.assertEquals(EXPECTED);
    first.admin().awaitState(shop.index, "live");
    assertThat(capturer()).isEqualTo(idOf(second));
  }

  @Test
  @Order(8)
  void theStandbyTakesOverWithin15SecondsOfAKill() {
    second.kill();
    shop.sql("UPDATE $goods SET price = 80 WHERE id < 400");

    Await.until(() -> "the takeover", Duration.ofSeconds(15), () -> idOf(first).equals(capturer()));

    first.admin().sync(shop.index);

    assertThat(first.admin().status(shop.index).path("documents").asLong())
        .isEqualTo(shop.number("SELECT COUNT(*) FROM $goods"));
    assertThat(
            shop.search.sources(shop.index).values().stream()
                .filter(source -> source.path("price").asInt() == 80)
                .count())
        .isEqualTo(shop.number("SELECT COUNT(*) FROM $goods WHERE price = 80"));
  }

  private String capturer() {
    return database
        .strings(
            "SELECT SUBSTRING_INDEX(owner, '-', 1) FROM " + database.controlSchema() + ".capture")
        .get(0);
  }

  private static String idOf(Service instance) {
    return Await.unchecked(() -> Files.readString(instance.folder().resolve("data/instance-id")))
        .strip();
  }
}
