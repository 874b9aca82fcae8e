package io.searchsync.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.SearchProxy;
import io.searchsync.ops.process.Scratch;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.scenario.Scenario;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the templates and the access control of a cluster allow. */
@Tag("once")
class HostedClustersIT {
  @AutoClose private final Scenario shop = new Scenario();
  private final String index = shop.index;
  private final Cli cli = new Cli(shop.service.configFile());
  @TempDir Path folder;

  @BeforeEach
  void createTables() {
    shop.sql(
        """
        CREATE TABLE $hosts (id INT PRIMARY KEY);
        CREATE TABLE $lines (id INT PRIMARY KEY, host_id INT,
          FOREIGN KEY (host_id) REFERENCES $hosts (id) ON DELETE CASCADE);
        INSERT INTO $hosts VALUES (1);
        INSERT INTO $lines VALUES (1, 1), (2, 1)""");
  }

  /** Elastic's test build lacks the built-in logs-*-*, so a template of that form stands in. */
  @Test
  void anIndexLivesBesideDataStreamsOfItsName() {
    String template = "/_index_template/" + index;
    shop.search.put(
        template, "{\"index_patterns\": [\"%s-*-*\"], \"data_stream\": {}}".formatted(index));
    try {
      cli.exits(0, "check", define(index));
      cli.exits(0, "apply", define(index));
      shop.admin().awaitSuccess(shop.admin().reindex(index));
      shop.sql("DELETE FROM $lines WHERE id = 1");
      shop.assertEquals("SELECT id, JSON_OBJECT('host_id', host_id) AS doc FROM $lines");

      assertThat(cli.exits(1, "check", define(index + "-app")))
          .contains("for data streams", "higher priority");
    } finally {
      shop.search.delete(template);
    }
  }

  /** The security plugin cannot be had here, so a proxy answers in its words. */
  @Test
  void checkNamesTheClusterPermissionsThatOpenSearchAsksFor() {
    String refusal =
        """
        {"error": {"type": "security_exception", "reason": "no permissions for [%s] and User [name=sync]"}}""";
    try (var proxy = new SearchProxy(SharedServers.search())) {
      var through = new Cli(cli.config(), Map.of("SEARCHSYNC_ELASTICSEARCH_URL", proxy.url()));
      Map.of("/_doc", "indices:data/write/bulk", "/_search/scroll", "indices:data/read/scroll")
          .forEach(
              (path, action) -> {
                proxy.guardedBy(
                    (request, body) ->
                        request.getRequestURI().getPath().endsWith(path)
                            ? Optional.of(new SearchProxy.Answer(403, refusal.formatted(action)))
                            : Optional.empty());
                assertThat(through.exits(1, "check", define(index)))
                    .contains("no permissions for [" + action, "cluster_permissions")
                    .doesNotContain("index privileges");
              });
    }
  }

  private String define(String name) {
    return Scratch.write(
            folder.resolve(name + ".yml"), shop.expand("{table: $lines, fields: [host_id]}"))
        .toString();
  }
}
