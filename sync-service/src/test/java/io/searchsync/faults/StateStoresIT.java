package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.HeldBulk;
import io.searchsync.ops.driver.SearchProxy;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Scratch;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.scenario.Scenario;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/** The state moves between its stores, is lost, and goes back in time. No index is rebuilt. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("read-only")
class StateStoresIT {
  private static final String STORE = "searchsync.state.store";

  @AutoClose private final MySqlServer mysql = MySqlServer.launchWithGtids();

  @Test
  void itMovesThroughEveryStoreWithAllThatItHolds() {
    try (Database database = mysql.createDatabase();
        Database elsewhere = SharedServers.mysql().createDatabase(database.name());
        var sync = new Installation(database, SharedServers.search())) {
      sync.withStateOnTheSource();
      Installation.createGoods(database, 200);
      database.execute("UPDATE goods SET title = IF(id = 200, 'no ''number'' 数', id)");
      sync.shop.defineInFile(
          "{table: goods, fields: {title: {mapping: {type: integer}}, price: {}}}");
      sync.service.withStateOn(elsewhere).set(STORE, "source").start();
      sync.shop.sync();
      sync.shop.admin().awaitSuccess(sync.shop.admin().reindex(sync.index));
      JsonNode generations = sync.shop.status().path("generations");
      JsonNode letter = sync.shop.deadLetters().get(0);

      String from = "source";
      int price = 0;
      for (String to : List.of("embedded", "mysql", "source")) {
        assertThat(sync.service.set(STORE, to).cli("move-state", "--from", from).output())
            .contains("another searchsync is running");
        sync.service.stop();
        database.execute("UPDATE goods SET price = ? WHERE id = 1", ++price);
        assertThat(sync.command("move-state", "--from", from)).contains("Moved 1 index");
        assertThat(sync.service.cli("move-state", "--from", from).output())
            .contains("has indices already");
        sync.service.start();
        database.execute("UPDATE goods SET price = ? WHERE id = 2", price);

        sync.shop.allowRepairs().sync();
        assertThat(List.of(sync.shop.value("1", "/price"), sync.shop.value("2", "/price")))
            .containsOnly(Integer.toString(price));
        assertThat(sync.shop.status().path("generations")).isEqualTo(generations);
        assertThat(sync.shop.deadLetters().get(0).path("firstAt"))
            .isEqualTo(letter.path("firstAt"));
        assertThat(sync.shop.deadLetters().get(0).path("cause").asString())
            .contains("no 'number' 数");
        from = to;
      }
      sync.shop.admin().awaitSuccess(sync.shop.admin().post(sync.shop.path("/rollback")));

      sync.service.stop();
      assertThat(sync.service.set(STORE, "mysql").cli("move-state", "--from", "embedded").output())
          .contains("has been moved to the store mysql");
      assertThat(sync.service.withEmbeddedState().launch().awaitExit()).isEqualTo(1);
      assertThat(sync.service.logTail()).contains("has been moved to the store mysql");
    }
  }

  @Test
  void aMoveThatWasCutShortCanBeTakenBack() {
    try (Database database = mysql.createDatabase();
        var sync = new Installation(database, SharedServers.search())) {
      sync.service.withStateOn(database);
      Installation.createGoods(database, 10);
      sync.start();
      sync.service.stop();
      // SQLite's tables have no such column, so the copy fails.
      sync.shop.state().execute("ALTER TABLE task ADD stray INT");
      assertThat(sync.service.withEmbeddedState().cli("move-state", "--from", "mysql").output())
          .contains("The move is not finished");

      sync.service.set(STORE, "mysql");
      assertThat(sync.command("move-state", "--from", "embedded")).contains("Moved 1 index");
      sync.start();
      assertThat(sync.jobs("reindex")).hasSize(1);
    }
  }

  @Test
  void aCopyOfAnEmbeddedStateWritesNothingAndASlowAliasHoldsUpNoOtherIndex() {
    try (Database database = mysql.createDatabase();
        var proxy = new SearchProxy(SharedServers.search());
        var sync = new Installation(database, SharedServers.search()).readOnly();
        var copy = new Service(database, SharedServers.search()).withEmbeddedState();
        Scenario other = sync.shop.sibling()) {
      Installation.createGoods(database, 100);
      sync.service.through(proxy);
      sync.start();
      sync.service.stop();
      Command.of(
              "cp",
              "-a",
              sync.service.folder().resolve("data").toString(),
              copy.folder().toString())
          .check();
      Together.run(sync.service::start, () -> copy.launch().awaitLog("may be a copy"));
      copy.kill();

      HeldBulk alias = proxy.holdNext(request -> request.contains("_aliases"));
      JsonNode job = other.admin().putDefinition(other.index, "{table: goods, fields: [price]}");
      alias.awaitArrival();
      sync.change(0);
      assertThat(sync.waitWith("timeout=10s").status()).isEqualTo(200);
      alias.release();
      other.admin().awaitSuccess(job);
    }
  }

  @Test
  void aLostStateTakesItsIndicesBackWhenToldTo() {
    try (Database database = mysql.createDatabase();
        var sync = new Installation(database, SharedServers.search()).readOnly();
        Scenario changed = sync.shop.sibling()) {
      Installation.createGoods(database, 200);
      changed.defineInFile("{table: goods, fields: {title: {mapping: {type: text}}}}");
      sync.start();
      changed.sync();
      List<String> kept = sync.shop.search.indicesBehind(sync.index);
      List<String> replaced = sync.shop.search.indicesBehind(changed.index);
      sync.service.kill();
      Scratch.delete(sync.service.folder().resolve("data"));
      sync.change(0);
      changed.defineInFile(
          "{table: goods, fields: {title: {mapping: {type: text, analyzer: whitespace}}}}");

      assertThat(sync.service.launch().awaitExit()).isEqualTo(1);
      assertThat(sync.service.logTail()).contains("run --reclaim");
      sync.service.start("--reclaim");

      sync.assertRecoversByRepair();
      assertThat(sync.shop.search.indicesBehind(sync.index)).isEqualTo(kept);
      assertThat(sync.jobs("reindex")).isEmpty();
      sync.change(1);
      sync.assertRecovers();
      changed.assertEqualsAfterRepair("SELECT id, JSON_OBJECT('title', title) AS doc FROM goods");
      assertThat(changed.status().at("/generations/0/state").asString()).isEqualTo("previous");
      assertThat(sync.shop.search.indicesBehind(changed.index)).isNotEqualTo(replaced);
      assertThat(sync.service.log()).contains("mappings.properties.title.analyzer");
    }
  }

  /**
   * The other instance holds a write of a counter from before the cascade. Its version may be the
   * higher, so the index cannot be asked for the cascade's documents until it is in.
   */
  @Test
  void instancesShareAStateOnAnotherServer() {
    try (Database database = mysql.createDatabase();
        Database elsewhere = SharedServers.mysql().createDatabase();
        var proxy = new SearchProxy(SharedServers.search());
        var sync = new Installation(database, SharedServers.search()).readOnly();
        var second = new Service(database, SharedServers.search())) {
      database.execute(
          """
          CREATE TABLE brands (id INT PRIMARY KEY);
          CREATE TABLE goods (id INT PRIMARY KEY, brand INT, sales INT, FOREIGN KEY (brand) REFERENCES brands (id) ON DELETE SET NULL);
          INSERT INTO brands VALUES (1); INSERT INTO goods VALUES (1, 1, 0), (2, 1, 0)""");
      sync.define(
          "{table: goods, counter-delay: 1s, fields: {brand: {}, sales: {counter: true}}}",
          "SELECT id, JSON_OBJECT('brand', brand, 'sales', sales) AS doc FROM goods");
      for (Service instance : List.of(sync.service, second)) {
        instance
            .withStateOn(elsewhere)
            .set("searchsync.kafka.bootstrap-servers", SharedServers.kafka().bootstrapServers());
      }
      sync.service.set("searchsync.roles", List.of("capture", "jobs"));
      Together.run(
          sync.service::start,
          second.through(proxy).set("searchsync.roles", List.of("writer"))::start);
      sync.assertRecovers();

      HeldBulk counter = proxy.holdNextBulk();
      database.execute("UPDATE goods SET sales = 1 WHERE id = 1");
      counter.awaitArrival();
      database.execute("DELETE FROM brands");
      assertThat(sync.waitWith("timeout=5s").status()).isEqualTo(504);
      assertThat(sync.shop.value("2", "/brand")).isEqualTo("1");
      counter.release();
      sync.assertRecovers();

      // As a replica of the state's server that lacked the last commits would have it.
      elsewhere.execute(
          "UPDATE %s.clock SET tick = tick - 60000000, server = 'former'"
              .formatted(elsewhere.controlSchema()));
      database.execute("UPDATE goods SET sales = 2");
      sync.assertRecovers();
      assertThat(sync.passes().get(0)).contains("failed over");
    }
  }
}
