package io.searchsync.capture;

import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.scenario.PrivateService;
import io.searchsync.scenario.Scenario;
import java.nio.charset.Charset;
import java.util.HexFormat;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A logged statement costs a reconcile only where it may have changed rows. */
class LoggedStatementsIT {
  private static final String EXPECTED =
      "SELECT id, JSON_OBJECT('title', title) AS doc FROM $goods乣";

  @AutoClose private final Scenario shop = PrivateService.scenario();

  @BeforeEach
  void load() {
    shop.sql(
        "CREATE TABLE $goods乣 (id INT PRIMARY KEY, title TEXT); INSERT INTO $goods乣 VALUES (1, 'a'), (2, 'b')");
    shop.define("{table: $goods乣, fields: [title]}");
    shop.sync();
  }

  @Test
  void heartbeatsAndOtherTablesDdlCostNothing() {
    String database = shop.session().strings("SELECT DATABASE()").get(0);
    shop.sql(
        """
        CREATE TABLE mysql.$rds_heartbeat2 (id INT PRIMARY KEY, value BIGINT);
        SET binlog_format = STATEMENT;
        INSERT INTO mysql.$rds_heartbeat2 VALUES (1, 1) ON DUPLICATE KEY UPDATE value = 1;
        USE mysql; DELETE FROM $rds_heartbeat2 WHERE id = 1; DROP TABLE $rds_heartbeat2; USE %s;
        SET binlog_format = ROW;
        CREATE TABLE $other耳 (a INT); CREATE TABLE $café (a INT)"""
            .formatted(database));
    inSession("gbk", "TRUNCATE $other耳");
    inSession("latin1", "TRUNCATE $café");
    if (MySqlVersion.selected().isMariaDb()) {
      shop.sql(
          """
          SET GLOBAL log_bin_compress = ON, GLOBAL log_bin_compress_min_len = 10;
          TRUNCATE $other耳; INSERT INTO $goods乣 VALUES (3, REPEAT('c', 999));
          UPDATE $goods乣 SET title = REPEAT('d', 999); DELETE FROM $goods乣 WHERE id = 1;
          SET GLOBAL log_bin_compress = OFF""");
    }
    shop.assertEquals(EXPECTED);
    shop.assertNoRepair();

    inSession("gbk", "TRUNCATE `$goods乣`");
    shop.allowRepairs().assertEmpty();
    shop.sql("INSERT INTO $goods乣 VALUES (5, 'e')");
    shop.assertEquals(EXPECTED);
  }

  /** The driver cannot be made to change its character set, so the server is given the bytes. */
  private void inSession(String charset, String sql) {
    byte[] bytes = shop.expand(sql).getBytes(Charset.forName(charset));
    shop.sql(
        "SET NAMES %1$s; SET @statement = _%1$s X'%2$s'; PREPARE s FROM @statement; EXECUTE s; SET NAMES utf8mb4"
            .formatted(charset, HexFormat.of().formatHex(bytes)));
  }
}
