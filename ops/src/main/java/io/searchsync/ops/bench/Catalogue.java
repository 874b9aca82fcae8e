package io.searchsync.ops.bench;

import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.SqlSession;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;

/** A database of goods with the ids 1 to size, spread evenly over the brands. */
record Catalogue(Database database, int size) {
  static final int BRANDS = 20;

  private static final int ROWS_PER_INSERT = 5000;
  private static final List<String> MAKERS = List.of("青竹", "北辰", "云杉", "白鹭", "长风");
  private static final List<String> TRAITS =
      List.of("折叠", "迷你", "恒温", "高清", "快充", "耐磨", "透气", "双层");
  private static final List<String> CATEGORIES =
      List.of("运动手表", "电水壶", "无线鼠标", "行李箱", "帐篷", "登山靴", "咖啡机", "路由器", "冲锋衣", "投影仪");
  private static final List<String> PITCHES = List.of("热卖", "升级版", "户外", "办公", "经典", "高性能");
  private static final List<String> COLOURS = List.of("红色", "银色", "米色", "紫色", "橙色", "棕色");
  private static final List<String> SKU_COLOURS = List.of("olive", "ivory", "slate");
  private static final String TABLES =
      """
      CREATE TABLE brands (id INT PRIMARY KEY, name VARCHAR(64) NOT NULL, country CHAR(2) NOT NULL);
      CREATE TABLE goods (id BIGINT PRIMARY KEY, title VARCHAR(255) NOT NULL, category VARCHAR(32) NOT NULL,
        price DECIMAL(10, 2) NOT NULL, sales INT NOT NULL, brand_id INT NOT NULL, stock_note VARCHAR(64),
        KEY (brand_id));
      CREATE TABLE skus (id BIGINT PRIMARY KEY, goods_id BIGINT NOT NULL, colour VARCHAR(16) NOT NULL,
        stock INT NOT NULL, KEY (goods_id))""";

  /** Generates the rows, with three SKUs for each of the goods if the shape shows them. */
  static Catalogue generate(MySqlServer server, int size, Shape shape, long seed) {
    Database database = server.createDatabase();
    var random = new SplittableRandom(seed);
    try (SqlSession sql = database.newSession()) {
      sql.execute(TABLES);
      sql.execute("SET sql_log_bin = 0");
      insert(
          sql,
          "brands",
          BRANDS,
          id ->
              id
                  + ",'"
                  + pick(MAKERS, random)
                  + id
                  + "','"
                  + pick(List.of("CN", "KR", "FR", "IT"), random)
                  + "'");
      insert(sql, "goods", size, id -> goods(id, random));
      insert(
          sql,
          "skus",
          shape == Shape.JOINED ? size * 3 : 0,
          id ->
              id
                  + ","
                  + ((id + 2) / 3)
                  + ",'"
                  + SKU_COLOURS.get(id % 3)
                  + "',"
                  + random.nextInt(500));
      sql.execute("ANALYZE TABLE brands, goods, skus");
    }
    return new Catalogue(database, size);
  }

  /** Passes each document's JSON and id, as MySQL has them now. */
  void forEachDocument(Shape shape, ObjIntConsumer<String> action) {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      statement.setFetchSize(Integer.MIN_VALUE); // Connector/J's sign for streaming.
      ResultSet rows = statement.executeQuery(shape.query());
      while (rows.next()) {
        action.accept(rows.getString(2), rows.getInt(1));
      }
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot read the catalogue: " + e.getMessage(), e);
    }
  }

  private static String goods(int id, SplittableRandom random) {
    String category = pick(CATEGORIES, random);
    String title =
        String.join(
            " ",
            pick(MAKERS, random) + pick(TRAITS, random) + category,
            pick(PITCHES, random),
            pick(COLOURS, random));
    return id
        + ",'"
        + title
        + "','"
        + category
        + "',"
        + random.nextInt(1000, 100_000)
        + "/100,"
        + random.nextInt(5000)
        + ","
        + (1 + random.nextInt(BRANDS))
        + ",NULL";
  }

  private static void insert(SqlSession sql, String table, int count, IntFunction<String> row) {
    for (int first = 1; first <= count; first += ROWS_PER_INSERT) {
      var statement = new StringJoiner("),(", "INSERT INTO " + table + " VALUES (", ")");
      for (int id = first; id < first + ROWS_PER_INSERT && id <= count; id++) {
        statement.add(row.apply(id));
      }
      sql.execute(statement.toString());
    }
  }

  private static String pick(List<String> words, SplittableRandom random) {
    return words.get(random.nextInt(words.size()));
  }
}
