package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.HeldBulk;
import io.searchsync.ops.driver.SearchProxy;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.samples.Numbers;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SharedServers;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * The cluster refuses, blocks or is gone. None of it may cost a dead letter, a reconcile or a
 * rebalance.
 */
class SearchFaultsIT {
  private static Database database;
  private static SearchProxy proxy;
  private static Installation sync;
  private static List<String> members;

  @BeforeAll
  static void start() {
    database = SharedServers.mysql().createDatabase();
    Installation.createGoods(database, 1000);
    proxy = new SearchProxy(OwnServers.search());
    sync = new Installation(database, OwnServers.search()).on(OwnServers.kafka());
    sync.service.through(proxy);
    sync.start();
    sync.change(0);
    sync.assertRecovers();
    members = members();
  }

  @AfterEach
  void recovers() {
    proxy.restore();
    sync.assertRecovers();
    assertThat(sync.passes()).isEmpty();
    assertThat(members()).hasSize(1).isEqualTo(members);
  }

  @AfterAll
  static void stop() {
    sync.close();
    proxy.close();
    database.close();
  }

  @Test
  void someItemsGet429() {
    long before = proxy.refusals();
    proxy.rejectItems(3);
    sync.change(1);

    sync.assertRecovers();
    assertThat(proxy.refusals()).isGreaterThan(before);
  }

  @Test
  void everyItemGets429() {
    proxy.rejectItems(1);
    sync.change(2);

    sync.assertStalls("Elasticsearch: HTTP 429");
  }

  @Test
  void wholeRequestsGet429() {
    proxy.answerBulks(429);
    sync.change(3);

    sync.assertStalls("Elasticsearch: HTTP 429");
  }

  @Test
  void aProxyAnswers200AndPassesNothingOn() {
    proxy.answerBulks(200);
    sync.change(7);
    sync.assertStalls("got 0 answers");
  }

  @Test
  void aReplyHasNoErrorsAndTooFewItems() {
    proxy.answerBulks("{\"errors\":false,\"items\":[{\"index\":{\"status\":200}}]}");
    sync.change(8);
    sync.assertStalls("got 1 answers");
  }

  @Test
  void theLoginIsRefused() {
    proxy.answerAll(401);
    sync.change(4);

    sync.assertStalls("Elasticsearch refused the login");
  }

  @Test
  void writesAreBlockedAsOnAFullDisk() {
    String settings = "/" + sync.index + "/_settings";
    sync.shop.search.put(settings, "{\"index.blocks.write\": true}");
    try {
      sync.change(5);
      sync.assertStalls("cluster_block_exception");
    } finally {
      sync.shop.search.put(settings, "{\"index.blocks.write\": null}");
    }
  }

  @Test
  void theIndexIsClosed() {
    sync.shop.search.post("/" + physicalIndex() + "/_close");
    try {
      sync.change(6);
      sync.assertStalls("index_closed_exception");
    } finally {
      sync.shop.search.post("/" + physicalIndex() + "/_open");
    }
  }

  @Test
  @Tag("long")
  void theServerIsDownForMinutes() {
    OwnServers.search().kill();
    try {
      // More than the writers' queues hold, and for longer than the group's timeouts.
      database.execute(
          "INSERT INTO goods SELECT 1000000 + n, 'bulk', 1 FROM " + Numbers.table(150_000));
      sync.assertStalls("Elasticsearch");
      Await.pause(Duration.ofMinutes(2));
      sync.assertStalls("Elasticsearch");
    } finally {
      OwnServers.search().start();
    }
    sync.assertRecovers();
    database.execute("DELETE FROM goods WHERE id > 1000000");
  }

  @Test
  void aWriteThatOutlivesItsTombstoneIsUndone() {
    HeldBulk stale = proxy.holdNextBulk();
    JsonNode resync = sync.shop.admin().post(sync.shop.path("/resync"), "{\"ids\": [999]}");
    assertThat(stale.awaitArrival()).contains("\"999\"");

    database.execute("DELETE FROM goods WHERE id = 999");
    sync.shop.sync();
    sync.shop.search.post("/" + physicalIndex() + "/_close");
    sync.shop.search.post("/" + physicalIndex() + "/_open");
    stale.release();
    sync.shop.admin().awaitSuccess(resync);

    assertThat(sync.shop.search.document(sync.index, "999")).isEmpty();
  }

  @Test
  void suchAWriteIsUndoneEvenIfTheFirstTryFails() {
    HeldBulk stale = proxy.holdNextBulk();
    JsonNode resync =
        sync.shop.admin().post(sync.shop.path("/resync"), "{\"where\": \"id = 998\"}");
    assertThat(stale.awaitArrival()).contains("\"998\"");
    database.execute("DELETE FROM goods WHERE id = 998");
    sync.shop.sync();
    sync.shop.search.post("/" + physicalIndex() + "/_close");
    sync.shop.search.post("/" + physicalIndex() + "/_open");
    long refusals = proxy.refusals();
    proxy.answerBulks(503);
    stale.release();
    sync.service.await("the undoing to be refused", () -> proxy.refusals() > refusals);
    proxy.restore();
    sync.shop.admin().awaitSuccess(resync);
    assertThat(sync.shop.search.document(sync.index, "998")).isEmpty();
  }

  private static String physicalIndex() {
    return sync.shop
        .search
        .get("/" + sync.index + "/_settings?expand_wildcards=all")
        .propertyNames()
        .iterator()
        .next();
  }

  /** A consumer that dropped out of its group comes back under another id. */
  private static List<String> members() {
    try (Admin admin = OwnServers.kafka().admin()) {
      return Await.unchecked(() -> admin.describeConsumerGroups(List.of(sync.index)).all().get())
          .get(sync.index)
          .members()
          .stream()
          .map(MemberDescription::consumerId)
          .toList();
    }
  }
}
