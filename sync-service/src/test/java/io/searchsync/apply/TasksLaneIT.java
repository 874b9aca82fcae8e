package io.searchsync.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.scenario.Scenario;
import io.searchsync.scenario.SharedService;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** No work on the tasks lane piles up, starves other work, or is left behind. */
class TasksLaneIT {
  private static final String EXPECTED =
      "SELECT g.id, JSON_OBJECT('brand', b.name) AS doc FROM $goods g LEFT JOIN $brands b ON b.id = g.brand_id";

  private final String control = SharedService.database().controlSchema();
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
                    shop.number(
                        "SELECT COUNT(*) FROM %s.task WHERE generation = %d"
                            .formatted(control, generation)))
                .isLessThanOrEqualTo(2);
            return changes[0] > 40
                && shop.admin().get(job).path("state").asString().equals("succeeded");
          });
    }
    shop.assertEquals(EXPECTED);
    shop.assertNoRepair();
    assertThat(
            shop.number(
                "SELECT COUNT(*) FROM %s.task_subject WHERE generation = %d"
                    .formatted(control, generation)))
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
    shop.sql(
        """
        SET timestamp = UNIX_TIMESTAMP() + 3600;
        INSERT INTO %1$s.instance SELECT 'crashed', kafka, UTC_TIMESTAMP(3), '{}' FROM %1$s.instance LIMIT 1;
        INSERT INTO %1$s.task (generation, kind, spec, not_before)
          VALUES (%2$d, 'fan-out', '{"watch": 1, "links": [["1"]], "changedAt": 0}', UTC_TIMESTAMP(3));
        REPLACE INTO %1$s.last_pass (generation, due_from, rest_until)
          VALUES (%2$d, UTC_TIMESTAMP(3), UTC_TIMESTAMP(3));
        INSERT INTO %1$s.dead_letter VALUES (%2$d, UNHEX(SHA2('1', 256)), '1', 1, 'refused', NULL, 'once', 1,
          UTC_TIMESTAMP(3), UTC_TIMESTAMP(3), UTC_TIMESTAMP(3));
        SET timestamp = DEFAULT;
        TRUNCATE $goods"""
            .formatted(control, generation));

    shop.allowRepairs().assertEmpty();
    shop.service.await("the retry", () -> shop.deadLetters().isEmpty());
    assertThat(
            shop.number(
                "SELECT COUNT(*) FROM %s.instance WHERE seen_at > UTC_TIMESTAMP(3)"
                    .formatted(control)))
        .isZero();
    shop.sql("DELETE FROM %s.instance WHERE id = 'crashed'".formatted(control));
  }
}
