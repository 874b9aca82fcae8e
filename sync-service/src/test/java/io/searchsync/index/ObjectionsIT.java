package io.searchsync.index;

import static io.searchsync.admin.Shop.CODES;
import static io.searchsync.admin.Shop.CODES_SQL;
import static io.searchsync.admin.Shop.TITLES;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.admin.OperatedService;
import io.searchsync.admin.Shop;
import io.searchsync.ops.driver.HeldBulk;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What keeps the alias where it is. */
class ObjectionsIT {
  @AutoClose private final Shop shop = new Shop(5).live(TITLES);
  private final String first = shop.behindAlias();

  @Test
  void aFailedCheckLeavesTheAliasUntilItIsForced() {
    String error =
        shop.awaitFailure(
            shop.apply(
                "",
                "{table: $goods, fields: [title, code], checks: [{query: {match_all: {}}, min-hits: 5}, "
                    + "{query: {match: {title: headphones}}, min-hits: 1}]}"));

    assertThat(error)
        .contains("Check 2", "found 0 documents and needs 1", "force=true")
        .doesNotContain("Check 1");
    assertThat(shop.generation("ready").path("reason").asString()).isEqualTo(error);
    assertThat(shop.awaitFailure(shop.post("/switch").json())).contains("Check 2");
    assertThat(shop.behindAlias()).isEqualTo(first);

    shop.run("/switch?force=true");
    shop.scenario.assertEquals(CODES_SQL);
  }

  @Test
  void newDeadLettersLeaveTheAliasUntilTheyAreMended() {
    shop.sql("UPDATE $goods SET code = 'bad' WHERE id = 4");

    assertThat(shop.awaitFailure(shop.apply("", Shop.NUMERIC_CODES)))
        .contains("dead letters", "such as id 4");
    assertThat(shop.behindAlias()).isEqualTo(first);

    shop.sql("UPDATE $goods SET code = '44' WHERE id = 4");
    shop.run("/switch");
    shop.scenario.assertEquals(CODES_SQL);

    shop.sql("UPDATE $goods SET code = 'bad' WHERE id = 4");
    shop.run("/reindex"); // A dead letter that both have loses nothing.
  }

  @Test
  void aBuildThatRefusesMostRowsFailsThoughNothingServesYet() {
    int rows = 2 * OperatedService.DEAD_LETTER_LIMIT + 10; // The queue lists under half of them.
    try (var fresh = new Shop(rows)) {
      HeldBulk load = OperatedService.PROXY.holdNextBulk(body -> body.contains(fresh.index));
      JsonNode job = fresh.apply("", Shop.NUMERIC_CODES);
      load.awaitArrival();
      fresh.sql("UPDATE $goods SET code = 'bad' WHERE id <= 30");
      load.release();

      assertThat(fresh.awaitFailure(job)).contains("Most rows were refused: 30 of 50", "[code]");
      assertThat(fresh.search.exists(fresh.index)).isFalse();
      fresh.admin.awaitState(fresh.index, "stalled");

      fresh.sql("UPDATE $goods SET code = id");
      fresh.run("/switch");
      fresh.scenario.assertEquals(CODES_SQL);
    }
  }

  @Test
  void losingOverHalfOfTheDocumentsLeavesTheAliasUntilItIsForced() {
    String where = "{table: $goods, fields: [title], where: %s}";
    assertThat(shop.awaitFailure(shop.apply("", where.formatted("title LIKE 'itme%'"))))
        .contains("lose 5 of the 5 documents", "`where`", "force=true");
    assertThat(shop.awaitFailure(shop.post("/switch").json())).contains("lose 5 of the 5");
    assertThat(shop.behindAlias()).isEqualTo(first);

    shop.admin.awaitSuccess(shop.apply("", where.formatted("id <= 3")));
    // As many documents as before, and yet most are others.
    assertThat(shop.awaitFailure(shop.apply("", where.formatted("id >= 3"))))
        .contains("lose 2 of the 3 documents");
    shop.run("/switch?force=true");
    shop.scenario.assertEquals(Shop.TITLES_SQL + " WHERE id >= 3");

    shop.run("/rollback"); // Going back to what served before needs no force.
    shop.scenario.assertEquals(Shop.TITLES_SQL + " WHERE id <= 3");
  }

  @Test
  void takingOverAFullerIndexIsALossToo() {
    try (var fresh = new Shop(1)) {
      for (String id : List.of("a", "b", "c")) {
        fresh.search.put("/" + fresh.index + "/_doc/" + id + "?refresh=true", "{}");
      }
      assertThat(fresh.awaitFailure(fresh.apply("?takeOver=true", TITLES)))
          .contains("lose 2 of the 3 documents");
      assertThat(fresh.search.ids(fresh.index)).containsExactly("a", "b", "c");
    }
  }

  @Test
  void driftThatOutlastsARepairFailsTheVerification() {
    shop.scenario.allowRepairs();
    HeldBulk load = OperatedService.PROXY.holdNextBulk(body -> body.contains(shop.index));
    HeldBulk repair = OperatedService.PROXY.holdNextBulk(body -> body.contains("first drift"));
    JsonNode job = shop.apply("", CODES);
    load.awaitArrival();
    shop.unlogged("UPDATE $goods SET title = 'first drift' WHERE id = 3");
    load.release();
    repair.awaitArrival();
    shop.unlogged("UPDATE $goods SET title = 'second drift' WHERE id = 3");
    repair.release();

    assertThat(shop.awaitFailure(job)).contains("Verification failed", "such as id 3");
    assertThat(shop.behindAlias()).isEqualTo(first);

    shop.admin.delete(shop.scenario.path("/generations/" + job.path("generation")));
    assertThat(shop.states()).containsExactly("serving");
  }

  @Test
  void writesThatAreSkippedDuringEveryPassLeaveTheAlias() {
    shop.scenario.allowRepairs();
    JsonNode job = shop.apply("?rate=2", CODES);
    String path = "/api/jobs/" + job.path("id");
    shop.await("the first pass", () -> shop.admin.get(path).path("result").has("verification"));
    String settings = "/" + shop.generation("building").path("index").asString() + "/_settings";
    shop.search.put(settings, "{\"index.blocks.write\": true}");
    shop.await(
        "the job to end",
        () -> {
          // There and back, since a pass that had something to repair would wait for the block.
          shop.sql(
              "BEGIN; UPDATE $goods SET code = '' WHERE id = 1; UPDATE $goods SET code = id WHERE id = 1; COMMIT");
          // A debt of another kind must not make the service forget the skipped writes.
          shop.sql("DO SLEEP(0.1); RENAME TABLE $goods TO $away, $away TO $goods");
          return !shop.admin.get(path).path("state").asString().equals("running");
        });
    assertThat(shop.awaitFailure(job)).contains("lacks changes", "could not be written to");
    assertThat(shop.behindAlias()).isEqualTo(first);

    shop.search.put(settings, "{\"index.blocks.write\": false}");
    shop.run("/switch");
    shop.scenario.assertEquals(CODES_SQL);
  }

  @Test
  void whatTheBinlogHidDuringTheLoadIsMendedBeforeTheSwitch() {
    shop.scenario.allowRepairs();
    HeldBulk load = OperatedService.PROXY.holdNextBulk(body -> body.contains(shop.index));
    JsonNode job = shop.apply("", CODES);
    load.awaitArrival();
    shop.sql("TRUNCATE $goods");
    load.release();

    shop.admin.awaitSuccess(job);
    assertThat(shop.search.ids(shop.index)).isEmpty();
    assertThat(shop.scenario.status().path("owedReconcile").isNull()).isTrue();
  }
}
