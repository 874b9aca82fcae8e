package io.searchsync.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.scenario.Scenario;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SingleTableIT {
  @AutoClose private final Scenario shop = new Scenario();

  @Test
  void rowsFollowTheirTableInAndOutOfTheWhere() {
    shop.sql(
        """
        CREATE TABLE $goods (id BIGINT PRIMARY KEY, title VARCHAR(50), price DECIMAL(10, 2));
        INSERT INTO $goods VALUES (1, '耳机', 9.90), (2, 'lamp', 0), (3, 'cup', 3)""");
    shop.define("{table: $goods, where: price > 0, fields: [title, price]}");
    String expected =
        "SELECT id, JSON_OBJECT('title', title, 'price', price) AS doc FROM $goods WHERE price > 0";
    shop.assertEquals(expected);

    shop.sql(
        """
        INSERT INTO $goods VALUES (4, NULL, 1);
        UPDATE $goods SET price = 5 WHERE id = 2;
        UPDATE $goods SET price = 0 WHERE id = 1;
        UPDATE $goods SET id = 30 WHERE id = 3""");
    shop.assertEquals(expected);

    assertThat(shop.search.ids(shop.index)).containsExactlyInAnyOrder("2", "4", "30");
    assertThat(shop.status().path("state").asString()).isEqualTo("live");
    assertThat(shop.status().path("documents").asInt()).isEqualTo(3);
  }
}
