package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.ops.servers.SqlSession;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is in one index's way does not stop capture for the others. */
@Tag("long")
class OneIndexAsideIT {
  private static final String BRANDS = "{table: brands, fields: [name]}";

  /** A hosted cluster's rules, and a quota that one index has run into. */
  public static final class Rules implements CreateTopicPolicy {
    @Override
    public void validate(RequestMetadata topic) {
      if (topic.configs().containsKey("min.insync.replicas")
          || (topic.topic().contains("-refused.") && topic.configs().containsKey("retention.ms"))) {
        throw new PolicyViolationException("against the rules");
      }
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  @Test
  void aRefusedTopicALockedTableAndNamesThatCollide() {
    OwnServers.Kafka kafka =
        OwnServers.launchKafka(Map.of("create.topic.policy.class.name", Rules.class.getName()));
    try (Database database = SharedServers.mysql().createDatabase().unmirrored();
        SqlSession locker = database.newSession();
        Admin admin = kafka.admin();
        var sync = new Installation(database, SharedServers.search()).on(kafka)) {
      Installation.createGoods(database, 100);
      database.execute(
          "CREATE TABLE brands (id INT PRIMARY KEY, name TEXT); INSERT INTO brands VALUES (1, 'a')");
      String refused = sync.index + "-refused";
      List<String> twins = List.of(sync.index + ".b", sync.index + "_b");
      sync.service.define(refused, BRANDS);
      twins.forEach(twin -> sync.service.define(twin, BRANDS));
      sync.service.set("searchsync.reindex.drop-delay", "1s").start();
      sync.change(0);
      sync.shop.sync();
      assertFollow(sync, twins, "b");
      assertThat(sync.shop.admin().awaitState(refused, "stalled").path("reason").asString())
          .contains(refused + ".changes", "against the rules");

      List<NewTopic> byHand =
          Stream.of("changes", "counters")
              .map(lane -> new NewTopic(sync.index + "." + refused + "." + lane, 1, (short) 1))
              .toList();
      Await.unchecked(() -> admin.createTopics(byHand).all().get());
      assertFollow(sync, List.of(refused), "c");

      locker.execute(
          "LOCK TABLES brands WRITE; ALTER TABLE brands ADD spare INT FIRST; UPDATE brands SET name = 'd'");
      sync.change(1);
      sync.shop.sync();
      assertThat(sync.shop.value("22", "/price")).isEqualTo("1");
      assertThat(sync.shop.admin().awaitState(refused, "stalled").path("reason").asString())
          .contains("brands is locked");
      locker.execute("UNLOCK TABLES");
      sync.shop.admin().sync(refused);
      assertThat(sync.shop.search.sources(refused).get("1").path("name").asString()).isEqualTo("d");
      assertFollow(sync, twins, "e");
      sync.assertRecovers();
      assertThat(sync.passes()).isEmpty();

      twins.forEach(twin -> sync.shop.admin().delete("/api/indices/" + twin));
      sync.service.await(
          "the topics of both to go",
          () ->
              Await.unchecked(() -> admin.listTopics().names().get()).stream()
                  .noneMatch(topic -> twins.stream().anyMatch(topic::contains)));
    } finally {
      kafka.server().close();
      kafka.network().close();
    }
  }

  private static void assertFollow(Installation sync, List<String> indices, String name) {
    sync.database.execute("UPDATE brands SET name = ?", name);
    for (String index : indices) {
      sync.shop.admin().sync(index);
      assertThat(sync.shop.search.sources(index).get("1").path("name").asString()).isEqualTo(name);
    }
  }
}
