package io.searchsync.ops.bench;

import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.SqlSession;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Tables unlike the catalogue. Each has a root table {@code t} with a number {@code n}, and is
 * filled from the table {@code numbers}.
 *
 * @param share the root has one row for so many goods
 * @param change a statement that changes every document
 */
record TableKind(String name, int share, String create, String fields, String change) {
  private static final String RAISE = "UPDATE t SET n = n + 1";

  private static final int ATTRIBUTES = 50;

  /** Loads that read many joined rows for each document. */
  static List<TableKind> shapes() {
    String keyed =
        attributes("t_k INT, name VARCHAR(64), value VARCHAR(255), PRIMARY KEY (t_k, name)");
    return List.of(
        new TableKind("50 attributes as fields", 25, keyed, attributeFields(""), RAISE),
        new TableKind(
            "50 attributes as an object",
            25,
            keyed,
            "{n: {}, attributes: {many: meta, join: {k: t_k}, key: name, value: value}}",
            RAISE),
        new TableKind(
            "50 attributes in WordPress's layout",
            50,
            attributes(
                "id BIGINT PRIMARY KEY AUTO_INCREMENT, t_k INT, name VARCHAR(255), value LONGTEXT, KEY (t_k), KEY (name)"),
            attributeFields(", order-by: id"),
            RAISE),
        new TableKind(
            "a tree of eight levels",
            5,
            """
        CREATE TABLE t (k INT PRIMARY KEY, n INT, category INT, KEY (category));
        CREATE TABLE categories (k INT PRIMARY KEY, parent INT, name VARCHAR(32), KEY (parent));
        INSERT INTO categories SELECT n, (n + 1) DIV 3, LEFT(SHA2(n, 256), 12) FROM numbers WHERE n <= 3280;
        INSERT INTO t SELECT n, n, 1094 + CRC32(n) % 2187 FROM numbers""",
            "{n: {}, path: {ancestors: categories, join: {category: k}, parent: parent, fields: [k, name]}}",
            "UPDATE categories SET name = 'root' WHERE k = 1"),
        new TableKind(
            "lists of five ids",
            5,
            """
        CREATE TABLE t (k INT PRIMARY KEY, n INT, tags VARCHAR(99));
        CREATE TABLE tags (k INT PRIMARY KEY, name VARCHAR(32));
        INSERT INTO tags SELECT n, LEFT(SHA2(n, 256), 12) FROM numbers WHERE n <= 2000;
        INSERT INTO t SELECT n, n, CONCAT_WS(',', 1, 2 + n % 7, 9 + n % 97, 106 + n % 499, 605 + n % 1301) FROM numbers""",
            "{n: {}, tags: {many: tags, join: {tags: k}, split: ',', value: name}}",
            "UPDATE tags SET name = 'all' WHERE k = 1"));
  }

  static List<TableKind> all() {
    return List.of(
        keyed("dense keys", "k BIGINT PRIMARY KEY", "n"),
        keyed("sparse keys", "k BIGINT PRIMARY KEY", "n * n * 1000"),
        keyed("UUID keys", "k CHAR(36) PRIMARY KEY", "BIN_TO_UUID(UNHEX(LEFT(SHA2(n, 256), 32)))"),
        keyed(
            "composite keys",
            "a INT, b VARCHAR(20), PRIMARY KEY (a, b)",
            "n % 100, CONCAT('sku-', n)"),
        new TableKind(
            "100 columns",
            25,
            "CREATE TABLE t (k INT PRIMARY KEY, n INT, %s); INSERT INTO t SELECT n, n, %s FROM numbers"
                .formatted(
                    columns(i -> "c" + i + (i % 2 == 0 ? " INT" : " VARCHAR(20)")),
                    columns(i -> "n * " + i + " % 9973")),
            "[n, " + columns(i -> "c" + i) + "]",
            RAISE),
        new TableKind(
            "100 KB documents",
            500,
            """
            CREATE TABLE t (k INT PRIMARY KEY, n INT, body MEDIUMTEXT);
            INSERT INTO t SELECT n, n, REPEAT(CONCAT('about ', LEFT(SHA2(n, 256), 32), ' '), 2600) FROM numbers""",
            "[n, body]",
            RAISE),
        new TableKind(
            "four levels of joins",
            20,
            """
            CREATE TABLE t (k INT PRIMARY KEY, n INT);
            CREATE TABLE items (k INT PRIMARY KEY, t_k INT, product INT, KEY (t_k), KEY (product));
            CREATE TABLE products (k INT PRIMARY KEY, maker INT, name VARCHAR(32), KEY (maker));
            CREATE TABLE makers (k INT PRIMARY KEY, country INT, name VARCHAR(32), KEY (country));
            CREATE TABLE countries (k INT PRIMARY KEY, name VARCHAR(32));
            INSERT INTO t SELECT n, n FROM numbers;
            INSERT INTO items SELECT n * 3 + i, n, 1 + (n * 7 + i * 31) % 5000 FROM numbers,
              (SELECT 0 AS i UNION SELECT 1 UNION SELECT 2) three;
            INSERT INTO products SELECT n, 1 + n % 200, LEFT(SHA2(n, 256), 32) FROM numbers WHERE n <= 5000;
            INSERT INTO makers SELECT n, 1 + n % 10, LEFT(SHA2(n, 256), 32) FROM numbers WHERE n <= 200;
            INSERT INTO countries SELECT n, LEFT(SHA2(n, 256), 32) FROM numbers WHERE n <= 10""",
            """
            {n: {}, items: {many: items, join: {k: t_k}, fields: {
              product: {one: products, join: {product: k}, fields: {name: {},
                maker: {one: makers, join: {maker: k}, fields: {name: {},
                  country: {one: countries, join: {country: k}, fields: [name]}}}}}}}}"""
                .replace('\n', ' '),
            "UPDATE countries SET name = UPPER(name)"));
  }

  /** A new database with this kind's tables. */
  Database generate(MySqlServer server, int rows) {
    Database database = server.createDatabase();
    try (SqlSession sql = database.newSession()) {
      sql.execute(
          """
          SET sql_log_bin = 0, cte_max_recursion_depth = %1$d;
          CREATE TABLE numbers (n BIGINT PRIMARY KEY);
          INSERT INTO numbers WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < %1$d)
            SELECT n FROM c"""
              .formatted(rows));
      sql.execute(create);
    }
    return database;
  }

  String definition() {
    return "table: t\nsettings: {number_of_replicas: 0}\nfields: " + fields;
  }

  private static String attributes(String columns) {
    return """
     CREATE TABLE t (k INT PRIMARY KEY, n INT);
     CREATE TABLE meta (%s);
     INSERT INTO t SELECT n, n FROM numbers;
     INSERT INTO meta (t_k, name, value) SELECT d.n, CONCAT('attribute_', a.n), CONCAT('value ', d.n * a.n %% 997)
       FROM numbers d JOIN numbers a ON a.n <= %s ORDER BY d.n, a.n;
     ANALYZE TABLE meta"""
        .formatted(columns, ATTRIBUTES);
  }

  private static String attributeFields(String order) {
    return IntStream.rangeClosed(1, ATTRIBUTES)
        .mapToObj(
            i ->
                "a%1$s: {one: meta, join: {k: t_k}, where: name = 'attribute_%1$s'%2$s, value: value}"
                    .formatted(i, order))
        .collect(Collectors.joining(", ", "{n: {}, ", "}"));
  }

  private static TableKind keyed(String name, String key, String value) {
    return new TableKind(
        name,
        5,
        "CREATE TABLE t (%s, n INT, label VARCHAR(32)); INSERT INTO t SELECT %s, n, LEFT(SHA2(n, 256), 32) FROM numbers"
            .formatted(key, value),
        "[n, label]",
        RAISE);
  }

  private static String columns(IntFunction<String> column) {
    return IntStream.rangeClosed(1, 100).mapToObj(column).collect(Collectors.joining(", "));
  }
}
