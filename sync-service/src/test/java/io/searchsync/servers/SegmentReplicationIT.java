package io.searchsync.servers;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.samples.Numbers;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SearchServer;
import io.searchsync.ops.servers.SearchVersion;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.ops.servers.Tuning;
import io.searchsync.scenario.Scenario;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two nodes of OpenSearch, whose replicas copy segments, slowly, instead of indexing documents. */
@Tag("long")
class SegmentReplicationIT {
  private static final String SLOW_COPYING =
      "{\"persistent\": {\"indices.recovery.max_bytes_per_sec\": \"20kb\"}}";

  @Test
  void waitPassesAndTheSwitchCoverTheReplicas() {
    try (SearchServer first = node("first", "[]");
        SearchServer second = node("second", transportAddress(first));
        Database database = SharedServers.mysql().createDatabase();
        var service = new Service(database, second);
        var shop = new Scenario(database, service, first)) {
      shop.sql("CREATE TABLE $goods (id INT PRIMARY KEY, title TEXT)");
      shop.defineInFile("{table: $goods, fields: [title], settings: {replication.type: SEGMENT}}");
      service.start();
      shop.sync();
      shop.search.get("/_cluster/health?wait_for_status=green");
      shop.search.put("/_cluster/settings", SLOW_COPYING);

      for (int round = 1; round <= 3; round++) {
        shop.sql(
            "INSERT INTO $goods SELECT n + 1000 * ?, SHA2(RAND(n), 512) FROM " + Numbers.table(300),
            round);
        assertReplicaIsCurrent(shop);
        shop.sql("DELETE FROM $goods WHERE id % 10 = ?", round);
        assertReplicaIsCurrent(shop);
      }

      shop.sql("UPDATE $goods SET title = REVERSE(title)");
      assertThat(shop.admin().reconcile(shop.index, true).path("repaired").asInt(-1)).isZero();
      shop.admin().awaitSuccess(shop.admin().reindex(shop.index));
      assertThat(onReplica(shop)).isEqualTo(shop.number("SELECT COUNT(*) FROM $goods"));
      assertThat(shop.search.count(shop.index + "*")).isEqualTo(onReplica(shop));
    }
  }

  private static void assertReplicaIsCurrent(Scenario shop) {
    shop.sync();
    assertThat(onReplica(shop)).isEqualTo(shop.number("SELECT COUNT(*) FROM $goods"));
  }

  private static long onReplica(Scenario shop) {
    return shop.search.get("/" + shop.index + "/_count?preference=_replica").path("count").asLong();
  }

  private static SearchServer node(String name, String seeds) {
    return SearchServer.launch(
        SearchVersion.OPENSEARCH_3_5,
        Tuning.LIGHT,
        Map.of(
            "node.name",
            name,
            "discovery.type",
            "zen",
            "discovery.seed_hosts",
            seeds,
            "cluster.initial_cluster_manager_nodes",
            "first"));
  }

  private static String transportAddress(SearchServer node) {
    return new SearchClient(node).get("/_nodes").findValue("transport_address").asString();
  }
}
