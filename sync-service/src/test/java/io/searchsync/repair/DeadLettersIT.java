package io.searchsync.repair;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.admin.OperatedService;
import io.searchsync.admin.Shop;
import io.searchsync.scenario.State;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DeadLettersIT {
  @AutoClose
  private final Shop shop =
      new Shop(30)
          .live(
              "{table: $goods, fields: {title: {mapping: {type: keyword}}, code: {mapping: {type: integer}}, "
                  + "address: {sql: \"IF(title = 'lost', 'nowhere', '10.0.0.1')\", mapping: {type: ip}}}}");

  private final String list = "/api/dead-letters?index=" + shop.index;

  private void change(String statements) {
    shop.sql(statements);
    shop.scenario.sync();
  }

  private List<String> ids(String filter) {
    return Shop.texts(shop.pages(list + "&limit=3" + filter), "id");
  }

  private JsonNode replay(String filter) {
    return shop.admin
        .awaitSuccess(shop.admin.post("/api/dead-letters/replay?index=" + shop.index + filter))
        .path("result");
  }

  private String code(String id) {
    return shop.search.document(shop.index, id).orElseThrow().path("code").asString();
  }

  @Test
  void entriesAreListedGroupedReplayedAndDiscarded() {
    change(
        "UPDATE $goods SET code = 'bad' WHERE id <= 5; UPDATE $goods SET title = 'lost' WHERE id IN (6, 7)");
    change("UPDATE $goods SET code = '<worse>' WHERE id = 1");

    JsonNode entry = shop.admin.get(list + "&id=1").get(0);
    assertThat(entry.path("index").asString()).isEqualTo(shop.index);
    assertThat(entry.path("field").asString()).isEqualTo("code");
    assertThat(entry.path("kind").asString()).endsWith("parsing_exception");
    assertThat(entry.path("cause").asString()).contains("failed to parse", "<worse>");
    assertThat(entry.path("attempts").asInt()).isGreaterThanOrEqualTo(2);
    assertThat(Instant.parse(entry.path("firstAt").asString()))
        .isBefore(Instant.parse(entry.path("lastAt").asString()));
    assertThat(shop.scenario.status().path("deadLetters").asInt()).isEqualTo(7);
    assertThat(ids("")).containsExactlyInAnyOrder("1", "2", "3", "4", "5", "6", "7");
    assertThat(ids("&cause=nowhere")).containsExactlyInAnyOrder("6", "7");
    assertThat(ids("&cause=%25")).isEmpty();

    List<JsonNode> causes = shop.pages("/api/dead-letters/causes?limit=1&index=" + shop.index);
    assertThat(Shop.texts(causes, "field")).containsExactly("code", "address");
    assertThat(Shop.texts(causes, "count")).containsExactly("5", "2");

    change("UPDATE $goods SET code = '100' WHERE id = 1; DELETE FROM $goods WHERE id = 2");
    assertThat(ids("&field=code")).containsExactlyInAnyOrder("3", "4", "5");

    shop.unlogged("UPDATE $goods SET code = '300' WHERE id IN (3, 4)");
    assertThat(replay("&id=3").toString()).isEqualTo("{\"replayed\":1,\"remaining\":0}");
    assertThat(replay("&field=code").toString()).isEqualTo("{\"replayed\":2,\"remaining\":1}");
    assertThat(List.of(code("3"), code("4"), code("5"))).containsExactly("300", "300", "5");

    Shop.assertProblem(shop.admin.call("DELETE", list + "&cause=", null), 400, "every entry");
    assertThat(shop.admin.delete(list + "&cause=nowhere").path("discarded").asInt()).isEqualTo(2);
    assertThat(ids("")).containsExactly("5");
    shop.admin.delete(list);
    assertThat(replay("").toString()).isEqualTo("{\"replayed\":0,\"remaining\":0}");
  }

  @Test
  void entriesAreRetriedWhenTheirTimeHasCome() {
    change("UPDATE $goods SET code = 'bad' WHERE id <= 2");
    shop.unlogged("UPDATE $goods SET code = '100' WHERE id = 1");
    String ours = " WHERE generation = " + shop.generation("serving").path("id");

    State state = shop.scenario.state();
    state.execute(
        "UPDATE dead_letter SET retry_at = " + State.fromNow(Duration.ofMinutes(-1)) + ours);

    String putOff =
        "SELECT COUNT(*) FROM dead_letter"
            + ours
            + " AND retry_at > "
            + State.fromNow(Duration.ofMinutes(10));
    shop.await("the other entry to be put off", () -> state.number(putOff) == 1);
    assertThat(ids("")).containsExactly("2");
    assertThat(code("1")).isEqualTo("100");
  }

  @Test
  void pastTheCapTheIndexSaysSoAndAReconcileFindsTheRest() {
    change("UPDATE $goods SET code = 'bad'");

    JsonNode status = shop.scenario.status();
    assertThat(status.path("deadLetters").asInt()).isEqualTo(OperatedService.DEAD_LETTER_LIMIT);
    assertThat(status.path("deadLettersOverflowed").asBoolean()).isTrue();
    assertThat(shop.admin.get("/api/jobs?kind=reconcile&index=" + shop.index).toString())
        .contains("than the dead-letter queue holds");

    shop.unlogged("UPDATE $goods SET code = '0'");
    replay("");

    shop.scenario.assertEqualsAfterRepair(
        "SELECT id, JSON_OBJECT('title', title, 'code', code, 'address', '10.0.0.1') AS doc FROM $goods");
    assertThat(shop.scenario.status().path("deadLettersOverflowed").asBoolean()).isFalse();
    assertThat(ids("")).isEmpty();
  }
}
