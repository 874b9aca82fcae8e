package io.searchsync.faults;

import io.searchsync.ops.driver.Daemons;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.samples.Numbers;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SqlSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Joined tables under seeded random writes. Most documents go minutes between writes, so a lost
 * change stays lost.
 */
final class SoakShop {
  static final String DEFINITION =
      """
      table: goods
      where: price > 0
      routing: seller
      counter-delay: 2s
      settings: {number_of_shards: 2, number_of_replicas: 0}
      fields:
        title:
        price:
        sales: {counter: true}
        brand: {one: brands, join: {brand_id: id}, fields: [name]}
        skus: {many: skus, join: {id: goods_id}, where: stock > 0, fields: [id, stock]}
        tags:
          many: tags
          through: {table: goods_tags, join: {id: goods_id}}
          join: {tag_id: id}
          value: name
        total_stock: {many: skus, join: {id: goods_id}, aggregate: SUM(stock)}
      """;

  static final String EXPECTED =
      """
      SELECT g.id, CONCAT('{"title":"', title, '","price":', price, ',"sales":', sales,
        ',"brand":', IFNULL((SELECT CONCAT('{"name":"', name, '"}') FROM brands WHERE id = g.brand_id), 'null'),
        ',"skus":[', IFNULL((SELECT GROUP_CONCAT('{"id":', id, ',"stock":', stock, '}' ORDER BY id) FROM skus WHERE goods_id = g.id AND stock > 0), ''),
        '],"tags":[', IFNULL((SELECT GROUP_CONCAT('"', name, '"' ORDER BY t.id) FROM goods_tags JOIN tags t ON t.id = tag_id WHERE goods_id = g.id), ''),
        '],"total_stock":', IFNULL((SELECT SUM(stock) FROM skus WHERE goods_id = g.id), 'null'), '}') AS doc
      FROM goods g WHERE price > 0""";

  private static final int GOODS = 10_000;
  private static final int SKUS = 2 * GOODS;
  private static final int LABELS = 2000;

  private final SqlSession session;
  private final Random random;
  private long transactions;
  private volatile boolean writing;
  private CompletableFuture<Void> writer = CompletableFuture.completedFuture(null);

  SoakShop(Database database, long seed) {
    session = database.newSession();
    random = new Random(seed);
    session.execute(
        """
        CREATE TABLE brands (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL);
        CREATE TABLE tags (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL);
        CREATE TABLE goods (id INT PRIMARY KEY, title VARCHAR(40) NOT NULL, price INT NOT NULL, sales INT NOT NULL, seller INT NOT NULL, brand_id INT,
          FOREIGN KEY (brand_id) REFERENCES brands (id) ON DELETE SET NULL);
        CREATE TABLE skus (id INT PRIMARY KEY, goods_id INT NOT NULL, stock INT NOT NULL, KEY (goods_id));
        CREATE TABLE goods_tags (goods_id INT, tag_id INT, PRIMARY KEY (goods_id, tag_id),
          FOREIGN KEY (tag_id) REFERENCES tags (id) ON DELETE CASCADE);
        INSERT INTO brands SELECT n, CONCAT('brand ', n) FROM %1$s;
        INSERT INTO tags SELECT n, CONCAT('tag ', n) FROM %1$s;
        INSERT INTO goods SELECT n, CONCAT('item ', n), n %% 20, 0, n %% 7, IF(n %% 8 = 0, 1, 1 + n %% %4$d) FROM %2$s;
        INSERT INTO skus SELECT n, 1 + n %% %5$d, n %% 5 FROM %3$s;
        INSERT INTO goods_tags SELECT n, 1 + n %% %4$d FROM %2$s"""
            .formatted(
                Numbers.table(LABELS), Numbers.table(GOODS), Numbers.table(SKUS), LABELS, GOODS));
  }

  void startWriting() {
    writing = true;
    writer =
        Daemons.run(
            () -> {
              while (writing) {
                write();
                Await.pause(Duration.ofMillis(30));
              }
            });
  }

  void writeFor(Duration time) {
    startWriting();
    Await.pause(time);
    stopWriting();
  }

  /** Gives what restores the table as a dump does, for when the shop is not writing. */
  Runnable dumpSkus(boolean logged) {
    session.execute("CREATE TABLE dump LIKE skus; INSERT INTO dump SELECT * FROM skus");
    return () ->
        session.execute(
            """
            SET sql_log_bin = %d; DROP TABLE skus; CREATE TABLE skus LIKE dump;
            INSERT INTO skus SELECT * FROM dump; SET sql_log_bin = 1; DROP TABLE dump"""
                .formatted(logged ? 1 : 0));
  }

  /** Gives the number of transactions so far. */
  long stopWriting() {
    writing = false;
    Await.result(writer);
    return transactions;
  }

  private void write() {
    String statements =
        Stream.generate(this::statement)
            .limit(1 + random.nextInt(3))
            .collect(Collectors.joining("; "));
    try {
      session.execute(
          "BEGIN; " + statements + (random.nextInt(20) == 0 ? "; ROLLBACK" : "; COMMIT"));
      transactions++;
    } catch (IllegalStateException e) {
      // MySQL is restarting or handing over, or a fault's lock made a deadlock. Anything else is a
      // mistake in this class.
      if (!(e.getCause() instanceof SQLException cause
          && (String.valueOf(cause.getSQLState()).startsWith("08")
              || Set.of(1213, 1290, 1317).contains(cause.getErrorCode())))) {
        throw e;
      }
    }
  }

  private String statement() {
    int goods = 1 + random.nextInt(GOODS);
    int other = 1 + random.nextInt(GOODS);
    int sku = 1 + random.nextInt(SKUS);
    int label = 2 + random.nextInt(LABELS - 1);
    int value = random.nextInt(1_000_000);
    int rare = random.nextInt(3000);
    if (rare == 0) { // Too many documents for the changes lane.
      return "UPDATE brands SET name = 'large %d' WHERE id = 1".formatted(value);
    }
    if (rare < 3) {
      return "UPDATE goods SET price = price + 1 WHERE id BETWEEN %d AND %d"
          .formatted(goods, goods + 500);
    }
    if (rare < 10) { // The cascade is not in the binlog.
      return "DELETE FROM %1$s WHERE id = %2$d; INSERT INTO %1$s VALUES (%2$d, 'again')"
          .formatted(rare % 2 == 0 ? "brands" : "tags", label);
    }
    return switch (random.nextInt(16)) {
      case 0 -> "UPDATE goods SET title = 'title %d' WHERE id = %d".formatted(value, goods);
      case 1 -> "UPDATE goods SET price = %d WHERE id = %d".formatted(value % 5, goods);
      case 2 -> "UPDATE goods SET sales = sales + 1 WHERE id = " + goods;
      case 3 -> "UPDATE goods SET seller = %d WHERE id = %d".formatted(value % 7, goods);
      case 4 ->
          "UPDATE goods SET brand_id = %d WHERE id = %d AND brand_id <> 1".formatted(label, goods);
      case 5 -> "DELETE FROM goods WHERE id = %d AND brand_id <> 1".formatted(goods);
      case 6, 7 ->
          "INSERT IGNORE INTO goods VALUES (%d, 'new', 3, 0, %d, %d)"
              .formatted(goods, value % 7, label);
      case 8 -> "UPDATE IGNORE goods SET id = %d WHERE id = %d".formatted(other, goods);
      case 9 -> "UPDATE skus SET stock = %d WHERE id = %d".formatted(value % 4, sku);
      case 10 ->
          "INSERT INTO skus VALUES (%d, %d, 1) ON DUPLICATE KEY UPDATE goods_id = %d"
              .formatted(sku, goods, goods);
      case 11 -> "DELETE FROM skus WHERE id = " + sku;
      case 12 -> "INSERT IGNORE INTO goods_tags VALUES (%d, %d)".formatted(goods, label);
      case 13 ->
          "DELETE FROM goods_tags WHERE goods_id = %d ORDER BY tag_id LIMIT 1".formatted(goods);
      case 14 -> "UPDATE brands SET name = 'brand %d' WHERE id = %d".formatted(value, label);
      default -> "UPDATE tags SET name = 'tag %d' WHERE id = %d".formatted(value, label);
    };
  }
}
