package io.searchsync.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.base.Hashes;
import io.searchsync.scenario.Scenario;
import io.searchsync.scenario.State;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** No work on the tasks lane piles up, starves other work, or is left behind. */
class TasksLaneIT {
  private static final String EXPECTED =
      "SELECT g.id, JSON_OBJECT('brand', b.name) AS doc FROM $goods g LEFT JOIN $brands b ON b.id = g.brand_id";

  @AutoClose private final Scenario shop = new Scenario();

  private long define(int goods, String settings) {
    shop.sql(
        """
        CREATE TABLE $brands (id INT PRIMARY KEY, name VARCHAR(20));
        CREATE TABLE $goods (id INT PRIMARY KEY, brand_id INT,
          FOREIGN KEY (brand_id) REFERENCES $brands (id) ON DELETE SET NULL);
        CREATE TABLE $digits (d INT PRIMARY KEY);
        INSERT INTO $digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
        INSERT INTO $brands VALUES (1, 'old');
        INSERT INTO $goods SELECT a.d * 1000 + b.d * 100 + c.d * 10 + e.d AS id, 1
          FROM $digits a, $digits b, $digits c, $digits e HAVING id <\s"""
            + goods);
    shop.define(
        "{table: $goods, settings: {%s}, fields: {brand: {one: $brands, join: {brand_id: id}, value: name}}}"
            .formatted(settings));
    return shop.status().at("/generations/0/id").asLong();
  }

  @Test
  void aRowThatKeepsChangingHasTwoFanOutsAtMostAndLetsJobsThrough() {
    long generation = define(4000, "");
    try (Scenario other = shop.sibling()) {
      var load =
          other.admin().putDefinition(other.index, other.expand("{table: $digits, fields: [d]}"));
      String job = "/api/jobs/" + load.path("id").asString();
      int[] changes = {0};
      shop.service.await(
          "another index to load",
          () -> {
            shop.sql("UPDATE $brands SET name = ?", "name " + changes[0]++);
            assertThat(
                    shop.state()
                        .number("SELECT COUNT(*) FROM task WHERE generation = ?", generation))
                .isLessThanOrEqualTo(2);
            return changes[0] > 40
                && shop.admin().get(job).path("state").asString().equals("succeeded");
          });
    }
    shop.assertEquals(EXPECTED);
    shop.assertNoRepair();
    assertThat(
            shop.state()
                .number("SELECT COUNT(*) FROM task_subject WHERE generation = ?", generation))
        .isZero();
  }

  @Test
  void aCascadeKeepsToTheIndexsResultWindow() {
    define(30, "max_result_window: 10");

    shop.sql("DELETE FROM $brands");

    shop.sync();
    assertThat(shop.value("0", "/brand")).isEmpty();
    assertThat(shop.value("29", "/brand")).isEmpty();
  }

  @Test
  void nothingWaitsForATimeThatWasStoredWhileMysqlsClockWasAhead() {
    long generation = define(30, "");
    State state = shop.state();
    for (String statement :
        List.of(
            "INSERT INTO instance SELECT 'crashed', kafka, %2$s, '{}' FROM instance LIMIT 1",
            """
            INSERT INTO task (generation, kind, spec, not_before)
            VALUES (%1$d, 'fan-out', '{"watch": 1, "links": [["1"]], "changedAt": 0}', %2$s)""",
            "REPLACE INTO last_pass (generation, due_from, rest_until) VALUES (%1$d, %2$s, %2$s)",
            "INSERT INTO dead_letter VALUES (%1$d, X'%3$s', '1', 1, 'refused', NULL, 'once', 1, %2$s, %2$s, %2$s)")) {
      state.execute(
          statement.formatted(
              generation,
              State.fromNow(Duration.ofMinutes(61)),
              HexFormat.of().formatHex(Hashes.sha256("1"))));
    }
    shop.sql("TRUNCATE $goods");

    shop.allowRepairs().assertEmpty();
    shop.service.await("the retry", () -> shop.deadLetters().isEmpty());
    assertThat(
            state.number(
                "SELECT COUNT(*) FROM instance WHERE seen_at > "
                    + State.fromNow(Duration.ofMinutes(1))))
        .isZero();
    state.execute("DELETE FROM instance WHERE id = 'crashed'");
  }
}
