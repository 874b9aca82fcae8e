package io.searchsync.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.ops.servers.SqlSession;
import io.searchsync.scenario.PrivateService;
import io.searchsync.scenario.Scenario;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Changes that the binlog hides or garbles heal with no operator and no scheduled reconcile. */
class HiddenChangesIT {

  private static final String EXPECTED =
      """
      SELECT id, JSON_OBJECT('title', title, 'price', price, 'attributes', attributes,
        'stock', (SELECT SUM(stock) FROM $skus WHERE goods = g.id)) AS doc FROM $goods g""";

  @AutoClose private final Scenario shop = PrivateService.scenario();

  @BeforeEach
  void load() {
    shop.sql(
        """
        CREATE TABLE $goods (id INT PRIMARY KEY, unused INT, title VARCHAR(20), price INT, attributes JSON)
          PARTITION BY RANGE (id) (PARTITION a VALUES LESS THAN (10), PARTITION b VALUES LESS THAN (20),
            PARTITION c VALUES LESS THAN (30), PARTITION d VALUES LESS THAN MAXVALUE);
        CREATE TABLE $skus (id INT PRIMARY KEY, goods INT, stock INT);
        INSERT INTO $goods (id, title, price) VALUES (1, 'a', 1), (2, 'b', 2), (11, 'c', 3), (21, 'd', 4), (31, 'e', 5);
        UPDATE $goods SET attributes = JSON_OBJECT('size', 1, 'text', REPEAT('x', 300));
        INSERT INTO $skus VALUES (1, 1, 5), (2, 2, 6)""");
    shop.define(
        "{table: $goods, fields: {title: , price: {mapping: {type: integer}}, attributes: , stock: {many: $skus, join: {id: goods}, aggregate: SUM(stock)}}}");
    shop.assertEquals(EXPECTED);
  }

  @Test
  void rowsThatDdlMoves() {
    shop.allowRepairs();
    converges("ALTER TABLE $goods DROP PARTITION b");
    converges("ALTER TABLE $goods TRUNCATE PARTITION c");
    shop.sql(
        """
        CREATE TABLE $spare LIKE $goods; ALTER TABLE $spare REMOVE PARTITIONING;
        INSERT INTO $spare (id, title) VALUES (32, 'exchanged')""");
    converges("ALTER TABLE $goods EXCHANGE PARTITION d WITH TABLE $spare");
    converges("TRUNCATE $skus; INSERT INTO $skus VALUES (3, 2, 7)");
    converges("TRUNCATE $goods; INSERT INTO $goods (id, title) VALUES (2, 'stays')");
  }

  @Test
  void swapsDdlAndXaAcrossARestart() {
    shop.allowRepairs();
    try (SqlSession committing = shop.session().newSession();
        SqlSession abandoning = shop.session().newSession()) {
      shop.sql(
          """
          CREATE TABLE $ghost LIKE $goods; ALTER TABLE $ghost ADD added INT FIRST;
          INSERT INTO $ghost (id, title, price) SELECT id, UPPER(title), price FROM $goods WHERE id <> 11""");
      converges(
          "RENAME TABLE $goods TO $old, $ghost TO $goods; UPDATE $goods SET price = 9 WHERE id = 1");
      prepare(committing, "kept", "UPDATE $skus SET stock = 50 WHERE id = 1");
      prepare(abandoning, "undone", "DELETE FROM $skus WHERE id = 2");
      shop.assertEquals(EXPECTED);

      shop.service.stop();
      // Both layouts have the same types in the same places, so the old rows decode, but wrongly.
      shop.sql(
          """
          UPDATE $goods SET price = 10 WHERE id = 2;
          ALTER TABLE $goods MODIFY added INT AFTER id;
          UPDATE $goods SET price = 11 WHERE id = 21""");
      shop.service.start();
      shop.assertEquals(EXPECTED);

      committing.execute("XA COMMIT 'kept'");
      abandoning.execute("XA ROLLBACK 'undone'");
      shop.assertEquals(EXPECTED);
      assertThat(shop.value("1", "/stock")).isEqualTo("50");
    }
  }

  @Test
  void whatCanBeFollowedCostsNoReconcile() {
    long written = shop.metric("documents_written_total");
    converges("ALTER TABLE $goods ADD added BIGINT FIRST");
    converges("CREATE INDEX by_goods ON $skus (goods); CREATE TABLE $other (a INT)");
    converges("ALTER TABLE $goods DROP unused");
    converges(
        """
        DO SLEEP(1); ALTER TABLE $goods COMMENT 'for sale'; ALTER TABLE $goods MODIFY price INTEGER COMMENT 'cents';
        ALTER TABLE $goods CHANGE title title VARCHAR(20) DEFAULT 'none'; OPTIMIZE TABLE $skus;
        ALTER TABLE $skus MODIFY stock INT NOT NULL; CREATE TABLE IF NOT EXISTS $other (a INT)""");
    converges(
        """
        CREATE USER $someone IDENTIFIED BY 'hunter2-secret'; ALTER USER $someone IDENTIFIED BY 'hunter3-secret';
        DROP USER $someone; ANALYZE TABLE $goods;
        CREATE PROCEDURE $odd() BEGIN DECLARE x TEXT DEFAULT 'hunter4-secret'; TRUNCATE $goods; END""");
    assertThat(shop.metric("documents_written_total")).isEqualTo(written);
    assertThat(shop.service.log()).doesNotContain("hunter");

    converges("UPDATE $goods SET price = 20 WHERE id = 1");
    converges(
        "SET binlog_row_image = MINIMAL; UPDATE $goods SET price = 21 WHERE id = 1; UPDATE $goods SET id = 3 WHERE id = 11; DELETE FROM $goods WHERE id = 21; INSERT INTO $goods (id) VALUES (4)");
    converges(
        "SET binlog_row_image = NOBLOB; UPDATE $goods SET price = 22; SET binlog_row_image = FULL");
    if (MySqlVersion.selected().isMySql8OrLater()) {
      converges(
          "SET binlog_row_value_options = PARTIAL_JSON; UPDATE $goods SET attributes = JSON_SET(attributes, '$.size', 2)");
      converges(
          "UPDATE $goods SET attributes = JSON_REMOVE(attributes, '$.size'), price = 23 WHERE id < 3");
      converges(
          "SET binlog_transaction_compression = ON; BEGIN; UPDATE $goods SET price = 24; UPDATE $skus SET goods = 3; COMMIT");
      try (SqlSession other = shop.session().newSession()) {
        prepare(other, "soon", "UPDATE $goods SET price = 25");
        shop.assertEquals(EXPECTED);
        other.execute("XA COMMIT 'soon'");
      }
    }
    converges(
        "XA START 'once'; UPDATE $goods SET price = price + 1; XA END 'once'; XA COMMIT 'once' ONE PHASE");
    shop.assertNoRepair();
  }

  @Test
  void ddlThatChangesValuesAndLeavesTheTypesAsTheyWere() {
    shop.allowRepairs();
    shop.sql(
        "SET sql_mode = ''; UPDATE $goods SET price = 1000 WHERE id = 1; UPDATE $goods SET price = NULL WHERE id = 2");
    shop.assertEquals(EXPECTED);
    converges("ALTER TABLE $goods MODIFY price INT NOT NULL");
    converges(
        "ALTER TABLE $goods MODIFY title VARCHAR(0); ALTER TABLE $goods MODIFY title VARCHAR(20)");
  }

  @Test
  void sessionsThatLogTooLittle() {
    shop.allowRepairs();
    converges(
        "SET binlog_row_image = MINIMAL; UPDATE $skus SET stock = 9 WHERE id = 1; DELETE FROM $skus WHERE id = 2");
    converges(
        "SET binlog_format = STATEMENT; UPDATE $goods SET title = 'hunter5-secret' WHERE id = 1; DELETE FROM $goods WHERE id = 2");
    assertThat(shop.service.log()).doesNotContain("hunter");

    shop.sql("SET binlog_format = ROW, sql_log_bin = 0; UPDATE $goods SET price = 99 WHERE id = 1");
    assertThat(shop.admin().reconcile(shop.index, true).path("repaired").asInt()).isEqualTo(1);
    shop.assertEquals(EXPECTED);

    converges(
        "ALTER TABLE $goods ADD unlogged TEXT FIRST; SET sql_log_bin = 1; UPDATE $goods SET price = 100 WHERE id = 11");
  }

  @Test
  void usedColumnsThatChangeOrGo() {
    shop.allowRepairs();
    converges("ALTER TABLE $goods MODIFY price VARCHAR(20)");
    shop.sql("UPDATE $goods SET price = 'ask' WHERE id = 1");
    shop.sync();
    assertThat(shop.deadLetters())
        .singleElement()
        .extracting(letter -> letter.path("field").asString())
        .isEqualTo("price");
    converges("UPDATE $goods SET price = '7' WHERE id = 1; ALTER TABLE $goods MODIFY price BIGINT");

    stallsUntilMended(
        "ALTER TABLE $goods DROP title",
        "title",
        "DELETE FROM $goods WHERE id = 2; ALTER TABLE $goods ADD title TEXT");
    stallsUntilMended(
        "DROP TABLE $skus",
        "$skus",
        "CREATE TABLE $skus (goods INT, stock INT, id INT PRIMARY KEY); INSERT INTO $skus VALUES (11, 8, 1)");
    converges("UPDATE $skus SET goods = 21");
    assertThat(shop.deadLetters()).isEmpty();
  }

  private void stallsUntilMended(String damage, String cause, String cure) {
    Map<String, JsonNode> before = shop.search.sources(shop.index);

    shop.sql(damage + "; UPDATE $goods SET price = price + 1");

    assertThat(shop.admin().awaitState(shop.index, "stalled").path("reason").asString())
        .contains(shop.expand(cause));
    assertThat(shop.search.sources(shop.index)).isEqualTo(before);
    converges(cure);
    shop.admin().awaitState(shop.index, "live");
  }

  private void prepare(SqlSession session, String xid, String change) {
    session.execute(
        "XA START '%1$s'; %2$s; XA END '%1$s'; XA PREPARE '%1$s'"
            .formatted(xid, shop.expand(change)));
  }

  private void converges(String change) {
    shop.sql(change);
    shop.assertEquals(EXPECTED);
  }
}
