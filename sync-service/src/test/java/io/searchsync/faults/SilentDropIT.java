package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.TcpProxy;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.process.Loopback;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SharedServers;
import java.time.Duration;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Traffic vanishes and the sockets stay open, so only the service's own timeouts can tell. */
@Tag("long")
class SilentDropIT {
  @Test
  void eachServerIsBlamedAndTheSyncResumes() {
    Together.run(this::mysql, this::kafka, this::elasticsearch);
  }

  private void mysql() {
    try (var network = new TcpProxy(SharedServers.mysql().port())) {
      drop("MySQL", network, sync -> sync.service.through(network));
    }
  }

  private void kafka() {
    OwnServers.Kafka kafka = OwnServers.kafka();
    drop("Kafka", kafka.network(), sync -> sync.on(kafka));
  }

  private void elasticsearch() {
    try (var network = new TcpProxy(SharedServers.search().port())) {
      drop(
          "Elasticsearch",
          network,
          sync ->
              sync.service.set(
                  "searchsync.elasticsearch.url",
                  "http://" + Loopback.HOST + ":" + network.port()));
    }
  }

  private static void drop(String server, TcpProxy network, Consumer<Installation> route) {
    try (Database database = SharedServers.mysql().createDatabase().unmirrored();
        var sync = new Installation(database, SharedServers.search())) {
      Installation.createGoods(database, 100);
      route.accept(sync);
      sync.start();

      network.blackhole();
      long began = System.nanoTime();
      sync.change(0);
      sync.assertStalls(server + ": ");
      assertThat(Duration.ofNanos(System.nanoTime() - began))
          .as("the promise for " + server)
          .isLessThan(Duration.ofSeconds(30));

      network.restore();
      sync.change(1);
      sync.assertRecovers();
      assertThat(sync.passes()).isEmpty();

      network.blackhole();
      sync.change(2);
      Await.pause(
          Duration.ofSeconds(2)); // Nothing shows that its threads are on dead sockets by now.
      sync.assertStopsInTime();
      network.cut(); // A silenced connection could hold locks on the database that is dropped next.
    } finally {
      network.restore();
    }
  }
}
