package io.searchsync.index;

import static io.searchsync.admin.Shop.TITLES;
import static io.searchsync.admin.Shop.TITLES_SQL;
import static io.searchsync.admin.Shop.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.admin.Shop;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A name that another tool has been using. */
class TakeOverIT {
  @AutoClose private final Shop shop = new Shop(3);

  @Test
  void anAliasMovesAndItsIndexStays() {
    String theirs = shop.index + "-old";
    shop.search.put("/" + theirs + "/_doc/theirs", "{}");
    shop.search.put("/" + theirs + "/_alias/" + shop.index, "{}");

    assertProblem(shop.put("", TITLES), 409, "takeOver=true", "leaves " + theirs + " in place");
    assertThat(shop.physicalIndices()).containsExactly(theirs);

    shop.admin.awaitSuccess(shop.apply("?takeOver=true", TITLES));
    shop.scenario.assertEquals(TITLES_SQL);
    assertThat(shop.search.ids(theirs)).containsExactly("theirs");
  }

  @Test
  void anIndexIsDeletedOnlyWithWarningAndAtTheSwitch() {
    shop.search.put("/" + shop.index + "/_doc/theirs", "{}");

    assertProblem(shop.put("", TITLES), 409, "takeOver=true", "DELETES the index " + shop.index);
    assertThat(shop.put("?dryRun=true&takeOver=true", TITLES).json().at("/warnings/0").asString())
        .contains("DELETES the index " + shop.index);

    shop.admin.awaitSuccess(shop.apply("?takeOver=true&switch=manual", TITLES));
    assertThat(shop.search.ids(shop.index)).containsExactly("theirs");
    assertThat(shop.scenario.status().path("reason").asString()).contains("/switch");

    shop.run("/switch");
    shop.scenario.assertEquals(TITLES_SQL);
  }

  @Test
  void anIndexThatTakesTheNameOfADeletedOneIsLeftAlone() {
    String ours = shop.live(TITLES).behindAlias();
    String theirs = shop.index + "-new";
    shop.search.put("/" + theirs + "/_doc/theirs", "{}");
    shop.search.post(
        "/_aliases",
        "{\"actions\": [{\"remove_index\": {\"index\": \"%s\"}}, {\"add\": {\"index\": \"%s\", \"alias\": \"%s\"}}]}"
            .formatted(ours, theirs, shop.index));

    assertProblem(shop.post("/wait?timeout=1s"), 504, "waiting");
    shop.await(
        "the reason",
        () -> shop.scenario.status().path("reason").asString("").contains("cannot be rebuilt"));
    JsonNode status = shop.scenario.status();
    assertThat(status.path("state").asString()).isEqualTo("stalled");
    assertThat(status.path("reason").asString())
        .contains("deleted in Elasticsearch", "takeOver=true");
    assertThat(shop.behindAlias()).isEqualTo(theirs);
  }
}
