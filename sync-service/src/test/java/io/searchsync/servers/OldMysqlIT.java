package io.searchsync.servers;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.Service;
import io.searchsync.ops.servers.Certificates;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.scenario.Scenario;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** MySQL 5.7.20: no window functions, no JSON_STORAGE_SIZE, and here no TLS that Java speaks. */
@Tag("once")
@Tag("slow")
class OldMysqlIT {
  @Test
  void limitsAndJsonWorkOnceItsOldTlsIsLeftOut() {
    try (MySqlServer server =
            MySqlServer.launchWithTls(
                MySqlVersion.MYSQL_5_7,
                Certificates.generate().withBareKey(),
                List.of("--tls-version=TLSv1.1"));
        Database old = server.createDatabase();
        var service = new Service(old, SharedServers.search());
        var shop = new Scenario(old, service, SharedServers.search())) {
      shop.sql(
          """
          CREATE TABLE goods (id INT PRIMARY KEY, extra JSON);
          CREATE TABLE skus (id INT PRIMARY KEY, goods_id INT, price INT, KEY (goods_id));
          INSERT INTO goods VALUES (1, '{"size": 4}'), (2, NULL);
          INSERT INTO skus VALUES (1, 1, 30), (2, 1, 10), (3, 1, 20), (4, 2, 5)""");
      shop.defineInFile(
          """
          table: goods
          fields:
            extra:
            cheapest: {many: skus, join: {id: goods_id}, order-by: price, limit: 2, value: price}
          """);
      String expected =
          """
          SELECT id, JSON_OBJECT('extra', extra, 'cheapest', JSON_EXTRACT(CONCAT('[', (
            SELECT SUBSTRING_INDEX(GROUP_CONCAT(price ORDER BY price), ',', 2)
            FROM skus WHERE goods_id = goods.id), ']'), '$')) AS doc FROM goods""";

      assertThat(service.cli("check").output()).contains("mysql.ssl-mode", "TLS 1.2");
      service.set("searchsync.mysql.ssl-mode", "disabled").start();
      shop.assertEquals(expected);

      shop.sql(
          """
          DELETE FROM skus WHERE id = 2;
          INSERT INTO skus VALUES (5, 2, 9), (6, 2, 1);
          UPDATE goods SET extra = JSON_SET(extra, '$.size', 5)""");
      shop.assertEquals(expected);
      shop.assertNoRepair();
    }
  }
}
