package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.SearchProxy;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SharedServers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Copies of an installation's parts turn up beside it. */
@Tag("state-on-source")
@Tag("slow")
class CopiesIT {
  @Test
  void aStagingCopyWritesNothingUntilItIsConfirmed() {
    try (Database production = SharedServers.mysql().createDatabase();
        Database staging = SharedServers.mysql().createDatabase();
        var sync = new Installation(production, SharedServers.search());
        var proxy = new SearchProxy(SharedServers.search());
        var copy = new Service(staging, SharedServers.search()).through(proxy);
        var clone = new Service(production, SharedServers.search())) {
      Installation.createGoods(production, 300);
      sync.start();
      copyFolder(sync.service, clone);
      clone.launch(); // It takes a lease's length to be refused.

      copyTables(production, production.name(), staging.name());
      staging.execute("CREATE DATABASE " + staging.controlSchema());
      copyTables(production, production.controlSchema(), staging.controlSchema());
      staging.execute(
          "DELETE FROM goods WHERE id > 30; UPDATE %1$s.installation SET source_database = DATABASE(); UPDATE %1$s.clock SET server = 'another'"
              .formatted(staging.controlSchema()));
      copyFolder(sync.service, copy);
      copy.start();
      assertThat(copy.admin().awaitState(sync.index, "stalled").path("reason").asString())
          .contains("may be a copy", "searchsync confirm-source");
      assertThat(copy.admin().call("POST", sync.shop.path("/reconcile"), null).status())
          .isEqualTo(503);

      assertThat(clone.awaitExit()).isEqualTo(1);
      assertThat(clone.log()).contains("data-dir", "a copy of it");
      sync.change(0);
      sync.assertRecovers();
      assertThat(sync.passes()).isEmpty();
      assertThat(proxy.requests())
          .isNotEmpty()
          .allMatch(request -> request.startsWith("GET ") || request.endsWith("/_search"));
      assertThat(sync.shop.admin().call("POST", "/api/source/confirm", null).status())
          .isEqualTo(409);

      sync.service.stop();
      assertThat(copy.cli("confirm-source").exitCode()).isZero();
      copy.admin().sync(sync.index);
      assertThat(sync.shop.search.ids(sync.index))
          .containsExactlyInAnyOrderElementsOf(staging.strings("SELECT id FROM goods"));
    }
  }

  private static void copyFolder(Service from, Service to) {
    for (String file : List.of("instance-id", "highest-tick", "installation")) {
      Path original = from.folder().resolve("data").resolve(file);
      if (Files.exists(original)) {
        Await.unchecked(
            () ->
                Files.copy(
                    original, Files.createDirectories(to.folder().resolve("data")).resolve(file)));
      }
    }
  }

  private static void copyTables(Database session, String from, String to) {
    for (String table : session.strings("SHOW TABLES FROM " + from)) {
      session.execute(
          "CREATE TABLE %2$s.%3$s LIKE %1$s.%3$s; INSERT INTO %2$s.%3$s SELECT * FROM %1$s.%3$s"
              .formatted(from, to, table));
    }
  }
}
