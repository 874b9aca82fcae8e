package io.searchsync.faults;

import io.searchsync.ops.driver.TcpProxy;
import io.searchsync.ops.process.Loopback;
import io.searchsync.ops.servers.KafkaServer;
import io.searchsync.ops.servers.SearchServer;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;

/**
 * Servers that fault tests may stop or cut off, started at first use. A test leaves them working.
 */
final class OwnServers {
  static final int LARGEST_REQUEST = 1 << 20;

  /** A broker that clients reach only through the proxy. */
  record Kafka(KafkaServer server, TcpProxy network) {
    String address() {
      return Loopback.HOST + ":" + network.port();
    }

    Admin admin() {
      return Admin.create(Map.<String, Object>of("bootstrap.servers", address()));
    }
  }

  private static SearchServer search;
  private static Kafka kafka;

  private OwnServers() {}

  static synchronized SearchServer search() {
    if (search == null) {
      search = SearchServer.launch(Map.of("http.max_content_length", LARGEST_REQUEST + "b"));
    }
    return search;
  }

  static synchronized Kafka kafka() {
    if (kafka == null) {
      kafka = launchKafka(Map.of());
    }
    return kafka;
  }

  static Kafka launchKafka(Map<String, String> more) {
    var network = new TcpProxy(0);
    network.cut();
    var properties = new HashMap<>(more);
    properties.put("inter.broker.listener.name", "CLIENT");
    properties.put("advertised.listeners", "CLIENT://" + Loopback.HOST + ":" + network.port());
    KafkaServer server = KafkaServer.launch(properties);
    network.redirect(server.port());
    return new Kafka(server, network);
  }
}
