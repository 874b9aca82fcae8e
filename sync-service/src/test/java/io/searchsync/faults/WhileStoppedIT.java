package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

/**
 * What the service finds at a start: changed files, tables and indices. One restart serves all the
 * stories, each on an index of its own.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("once")
class WhileStoppedIT {
  private static final String PRICES = "{table: $goods, fields: [price]}";
  private static final String PRICES_SQL =
      "SELECT id, JSON_OBJECT('price', price) AS doc FROM $goods";
  private static final String TITLES = "{table: $goods, fields: [title]}";
  private static final String TITLES_SQL =
      "SELECT id, JSON_OBJECT('title', title) AS doc FROM $goods";
  private static final String SNAPSHOT = "/_snapshot/backups/nightly";

  private final Database database = SharedServers.mysql().createDatabase();
  private final SearchClient search = new SearchClient(OwnServers.search());
  private final Service service =
      new Service(database, OwnServers.search()).set("searchsync.reconcile.schedule", "off");
  private final List<Scenario> shops = new ArrayList<>();

  private final Scenario rolledBack = shop();
  private final Scenario staleFile = shop();
  private final Scenario unfit = shop();
  private final Scenario altered = shop();
  private final Scenario ofFirstRelease = shop();
  private final Scenario restoredOver = shop();
  private final Scenario restoredAnew = shop();
  private final Scenario overflowing = shop();
  private final Scenario neverStarted = shop();

  private Scenario shop() {
    var shop = new Scenario(database, service, OwnServers.search());
    shop.sql(
        """
        CREATE TABLE $goods (id INT PRIMARY KEY, title VARCHAR(9), price INT);
        INSERT INTO $goods VALUES (1, 'tea', 19), (2, 'cup', 19)""");
    shop.defineInFile(PRICES);
    shops.add(shop);
    return shop;
  }

  @BeforeAll
  void runStopAndStartAgain() {
    service.undefine(neverStarted.index).start();
    shops.stream().filter(shop -> shop != neverStarted).forEach(Scenario::sync);

    rolledBack.defineInFile(TITLES);
    rolledBack.define(TITLES);
    rolledBack.admin().awaitSuccess(rolledBack.admin().post(rolledBack.path("/rollback")));
    staleFile.define(TITLES);
    String stranded = physical(ofFirstRelease);
    ofFirstRelease.admin().awaitSuccess(ofFirstRelease.admin().reindex(ofFirstRelease.index));
    takeSnapshot();
    service.stop();

    staleFile.sql("ALTER TABLE $goods DROP price");
    unfit.sql("ALTER TABLE $goods DROP price");
    neverStarted.defineInFile("table: $goods\nfields: [titel]");
    overflowing.defineInFile("{table: $goods, fields: {big: {sql: price * 9223372036854775807}}}");
    service.define("Not a name", "{");
    for (Scenario shop : List.of(altered, ofFirstRelease)) {
      shop.sql(
          "ALTER TABLE $goods MODIFY price DECIMAL(8, 2); UPDATE $goods SET price = 19.99 WHERE id = 2");
    }
    makeAsTheFirstReleaseLeftIt(ofFirstRelease, stranded);
    makeAsTheFirstReleaseLeftIt(rolledBack, physical(rolledBack));
    restore(restoredAnew, "DELETE", "");
    service.start();
  }

  private void takeSnapshot() {
    search.put("/_snapshot/backups", "{\"type\": \"fs\", \"settings\": {\"location\": \"all\"}}");
    search.put(
        SNAPSHOT + "?wait_for_completion=true",
        "{\"indices\": \"%s,%s\", \"include_global_state\": false}"
            .formatted(restoredOver.index, restoredAnew.index));
    for (Scenario shop : List.of(restoredOver, restoredAnew)) {
      shop.sql("UPDATE $goods SET price = 20 WHERE id = 1; DELETE FROM $goods WHERE id = 2");
      shop.sync();
    }
  }

  /** After a call that closes or deletes the index. */
  private void restore(Scenario shop, String method, String call) {
    String index = physical(shop);
    assertThat(search.call(method, "/" + index + call, null).status()).isEqualTo(200);
    search.post(
        SNAPSHOT + "/_restore?wait_for_completion=true", "{\"indices\": \"%s\"}".formatted(index));
  }

  private void makeAsTheFirstReleaseLeftIt(Scenario shop, String withOwnAlias) {
    for (String index : search.indicesBehind(shop.index + "-*")) {
      search.call("DELETE", "/%1$s/_alias/%1$s-WRITE".formatted(index), null);
      search.put("/" + index + "/_settings", "{\"index.hidden\": null}");
    }
    search.put("/" + withOwnAlias + "/_alias/own_" + shop.index, "{}");
    shop.state()
        .execute(
            "UPDATE generation SET mappings = NULL, inherited = NULL WHERE index_name = ?",
            shop.index);
    shop.state().execute("DELETE FROM applied_definition WHERE index_name = ?", shop.index);
  }

  @AfterAll
  void stop() {
    service.close();
    shops.forEach(Scenario::close);
    database.close();
  }

  @Test
  void aFileThatWasRolledBackNeedsApplyToComeBack() {
    rolledBack.assertEquals(PRICES_SQL);
    assertThat(jobs(rolledBack, "reindex")).hasSize(2);
    assertThat(search.count(rolledBack.index + "*")).isEqualTo(2);
    assertThat(rolledBack.status().path("ignoredFile").asString())
        .contains(rolledBack.index + ".yml was superseded", "searchsync apply");

    rolledBack.define(TITLES);

    rolledBack.assertEquals(TITLES_SQL);
    assertThat(rolledBack.status().path("ignoredFile").isNull()).isTrue();
  }

  @Test
  void anOldFileRevertsNothingAndNeedNotFitTheTables() {
    staleFile.assertEquals(TITLES_SQL);
    assertThat(staleFile.status().path("state").asString()).isEqualTo("live");
    assertThat(service.cli("status", staleFile.index).out()).contains("was superseded");

    staleFile.defineInFile("fields: [");
    assertThat(staleFile.status().path("ignoredFile").asString()).contains("refused", ".yml:1");
  }

  @Test
  void aRefusedFileStallsOnlyItsOwnIndex() {
    JsonNode status = neverStarted.status();
    assertThat(status.path("state").asString()).isEqualTo("stalled");
    assertThat(status.path("reason").asString()).contains(".yml:2", "Did you mean 'title'?");
    assertThat(service.log()).contains("'Not a name' cannot name an index");

    neverStarted.defineInFile(TITLES);
    neverStarted.define(TITLES);
    neverStarted.assertEquals(TITLES_SQL);
  }

  @Test
  void aFileThatFailsInMysqlLeavesItsIndexAsItWas() {
    overflowing.assertEquals(PRICES_SQL);
    assertThat(overflowing.status().path("ignoredFile").asString()).contains("out of range");
  }

  @Test
  void aStoredDefinitionThatIsRefusedStallsOnlyItsOwnIndex() {
    JsonNode status = unfit.admin().awaitState(unfit.index, "stalled");
    assertThat(status.path("reason").asString()).contains("price");

    unfit.define(TITLES);
    unfit.assertEquals(TITLES_SQL);
  }

  @Test
  void aChangedColumnIsFoundAlsoUnderAGenerationOfTheFirstRelease() {
    for (Scenario shop : List.of(altered, ofFirstRelease)) {
      shop.allowRepairs().assertEquals(PRICES_SQL);
      assertThat(search.count(shop.index + "*")).isEqualTo(2);
      assertThat(search.get("/" + shop.index + "/_count?q=price:%3E19.5").path("count").asInt())
          .isEqualTo(1);
    }
    assertThat(search.indicesBehind("own_" + ofFirstRelease.index))
        .containsExactly(physical(ofFirstRelease));
  }

  @Test
  void anIndexFromASnapshotIsMendedByAPass() {
    restore(restoredOver, "POST", "/_close");

    for (Scenario shop : List.of(restoredOver, restoredAnew)) {
      shop.assertEqualsAfterRepair(PRICES_SQL);
      assertThat(jobs(shop, "reindex")).hasSize(1);
      assertThat(jobs(shop, "reconcile").findValuesAsString("cause"))
          .containsExactly("its index was restored from a snapshot");
    }
  }

  private String physical(Scenario shop) {
    return search.indicesBehind(shop.index).get(0);
  }

  private JsonNode jobs(Scenario shop, String kind) {
    return shop.admin().get("/api/jobs?kind=" + kind + "&index=" + shop.index);
  }
}
