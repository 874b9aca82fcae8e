package io.searchsync.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.Reply;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SharedServers;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two installations on one MySQL server, one Kafka cluster and one search cluster. */
@Tag("once")
@Tag("slow")
class NeighboursIT {
  @Test
  void neitherTouchesWhatIsTheOthers() {
    try (Database first = SharedServers.mysql().createDatabase().unmirrored();
        Database second = SharedServers.mysql().createDatabase().unmirrored();
        var one = new Installation(first, SharedServers.search());
        var other = new Installation(second, SharedServers.search());
        Admin kafka = OwnServers.kafka().admin()) {
      for (Installation sync : List.of(one, other)) {
        Installation.createGoods(sync.database, 100);
        sync.service
            .set("searchsync.kafka.bootstrap-servers", OwnServers.kafka().address())
            .set("searchsync.reindex.drop-delay", "1s");
      }
      Together.run(one::start, other::start);
      List<String> indices = one.shop.search.indicesBehind(one.index);
      List<String> readers = binlogReaders(first, second);

      Reply grab =
          other
              .shop
              .admin()
              .call(
                  "PUT",
                  one.shop.path(""),
                  "application/yaml",
                  "{table: goods, fields: [title]}".getBytes(UTF_8));
      assertThat(grab.status()).isEqualTo(409);
      one.change(0);
      other.change(1);
      other.assertRecovers();
      other.shop.admin().delete(other.shop.path(""));
      other.service.await(
          "its own index and topics to go",
          () ->
              other.shop.search.indicesBehind(other.index + "-*").isEmpty()
                  && topics(kafka, other).isEmpty());

      one.assertRecovers();
      assertThat(one.shop.search.indicesBehind(one.index)).isEqualTo(indices);
      assertThat(topics(kafka, one)).hasSize(2);
      assertThat(one.passes()).isEmpty();
      // A reader with the same server id would have thrown the other off.
      assertThat(binlogReaders(first, second)).hasSize(2).isEqualTo(readers);
    }
  }

  private static List<String> binlogReaders(Database first, Database second) {
    return first.strings(
        "SELECT ID FROM information_schema.PROCESSLIST WHERE COMMAND LIKE 'Binlog%' AND USER IN (?, ?) ORDER BY ID",
        first.user(), second.user());
  }

  private static List<String> topics(Admin kafka, Installation sync) {
    return Await.unchecked(() -> kafka.listTopics().names().get()).stream()
        .filter(topic -> topic.contains(sync.index))
        .toList();
  }
}
