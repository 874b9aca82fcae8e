package io.searchsync.schema.document;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.ops.servers.SqlSession;
import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.Problem;
import io.searchsync.schema.key.DocumentId;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class BindingTest {
  private static Shop shop;

  @BeforeAll
  static void open() throws SQLException {
    shop = new Shop();
    shop.db.execute(
        """
        CREATE TABLE brands (id INT PRIMARY KEY, name VARCHAR(9) COLLATE utf8mb4_general_ci);
        CREATE TABLE goods (id INT PRIMARY KEY, title VARCHAR(9) COLLATE utf8mb4_unicode_ci, sales INT, views INT, j JSON, brand_id INT, maker_id INT, parent_id INT,
          FOREIGN KEY (brand_id) REFERENCES brands (id), FOREIGN KEY (maker_id) REFERENCES brands (id), FOREIGN KEY (parent_id) REFERENCES goods (id));
        CREATE TABLE skus (id INT PRIMARY KEY, goods_id INT, stock INT, FOREIGN KEY (goods_id) REFERENCES goods (id));
        CREATE TABLE keyless (id INT);
        CREATE TABLE old (id INT PRIMARY KEY) ENGINE = MyISAM;
        CREATE VIEW seen AS SELECT id FROM goods;
        INSERT INTO goods (id, parent_id) VALUES (1, NULL), (2, 1), (3, 2)""");
  }

  @AfterAll
  static void close() throws SQLException {
    shop.close();
  }

  @Test
  void everyProblemIsToldAtOnceWithItsLineAndCure() {
    String yaml =
        """
        table: goods
        routing: j
        fields:
          titel:
          a: {one: brand, value: name}
          b: {one: brands, fields: [nmae]}
          c: {one: skus, join: {id: goods_id}, value: id}
          d: {ancestors: keyless, join: {id: id}, parent: {id: id}, value: id}
          e: {one: old, join: {id: id}, value: id}
          f: {one: seen, join: {id: id}, value: id}
          g: {sql: "LEFT(title)"}
          h: {many: skus, join: {goods_id: id}, value: id}
          i: {many: brands, join: {title: name}, value: id}
          k: {one: skus, value: id}
        """;

    assertThatThrownBy(() -> shop.bind(yaml))
        .isInstanceOfSatisfying(
            InvalidDefinitionException.class,
            e ->
                assertThat(e.getMessage())
                    .containsSubsequence(
                        "test.yml:2: The JSON column 'j' cannot join or route",
                        "test.yml:4:",
                        "Did you mean 'title'?",
                        "test.yml:5: There is no table",
                        "Did you mean 'brands'?",
                        "test.yml:6: Several foreign keys",
                        "`join: {brand_id: id}`",
                        "Did you mean 'name'?",
                        "test.yml:7: `one` needs a unique key",
                        "test.yml:8:",
                        "ADD PRIMARY KEY",
                        "test.yml:9:",
                        "ENGINE = InnoDB",
                        "test.yml:10:",
                        "is a view",
                        "test.yml:11: MySQL rejects this",
                        "test.yml:12:",
                        "write `id: goods_id`",
                        "test.yml:13:",
                        "MySQL cannot compare the two",
                        "test.yml:14:",
                        "Use `many`")
                    .hasLineCount(14));
  }

  @Test
  void printedStatementsWorkOnOldTablesUnderTheDefaultMode() throws SQLException {
    shop.db.execute(
        """
        CREATE TABLE posts (id INT PRIMARY KEY, slug VARCHAR(9) COLLATE utf8mb4_unicode_ci,
          at DATETIME NOT NULL DEFAULT '0000-00-00 00:00:00') ENGINE = MyISAM ROW_FORMAT = FIXED;
        CREATE TABLE remarks (id INT PRIMARY KEY, day DATE,
          slug VARCHAR(9) COLLATE utf8mb4_general_ci NOT NULL DEFAULT 'none' COMMENT 'kept');
        INSERT INTO posts (id, slug) VALUES (1, 'a');
        INSERT INTO remarks VALUES (7, '0000-00-00', 'A')""");
    String yaml =
        "{table: posts, fields: {remarks: {many: remarks, join: {slug: slug}, value: id}}}";

    var refusal = catchThrowableOfType(InvalidDefinitionException.class, () -> shop.bind(yaml));
    assertThat(refusal.problems()).hasSize(2);
    for (Problem problem : refusal.problems()) {
      try (SqlSession user = shop.db.newSession()) {
        user.execute(problem.message().replaceFirst(".*Run: ", ""));
      }
    }

    assertThat(shop.document(shop.bind(yaml), "1").source())
        .isEqualTo(Shop.json("{\"remarks\": [7]}"));
    assertThat(shop.db.rows("SHOW CREATE TABLE remarks").toString())
        .contains("NOT NULL DEFAULT 'none' COMMENT 'kept'");
  }

  @Test
  void enumWhoseLabelsTheCatalogGarblesIsRefusedAsAKey() {
    shop.db.execute("CREATE TABLE moods (mood ENUM('😀', '🙂') COLLATE utf8mb4_bin PRIMARY KEY)");

    assertThatThrownBy(() -> shop.bind("{table: moods, fields: [mood]}"))
        .hasMessageContaining("make the column a VARCHAR");
  }

  @Test
  void tableOfAnotherDatabaseNeedsItsGrant() throws SQLException {
    try (Database other = SharedServers.mysql().createDatabase()) {
      other.execute(
          "CREATE TABLE prices (id INT PRIMARY KEY, price INT); INSERT INTO prices VALUES (1, 99)");
      String yaml =
          "{table: goods, fields: {price: {one: "
              + other.name()
              + ".prices, join: {id: id}, value: price}}}";
      assertThatThrownBy(() -> shop.bind(yaml))
          .hasMessageContaining("GRANT SELECT ON `" + other.name() + "`.`prices`");

      other.execute("GRANT SELECT ON prices TO " + shop.db.user());

      assertThat(shop.document(shop.bind(yaml), "1").source())
          .isEqualTo(Shop.json("{\"price\": 99}"));
    }
  }

  @Test
  void selfJoinsAreInferredInBothDirections() throws SQLException {
    DocumentModel model =
        shop.bind(
            "{table: goods, fields: {up: {one: goods, value: id}, down: {many: goods, value: id}}}");

    assertThat(shop.document(model, "2").source())
        .isEqualTo(Shop.json("{\"up\": 1, \"down\": [3]}"));
    assertThat(model.watches())
        .extracting(watch -> watch.link().get(0).name() + " " + watch.direct())
        .containsExactly("id true", "parent_id true", "id false");
    assertThat(model.reader().statements(new DocumentId("2")))
        .hasSize(3)
        .allMatch(sql -> sql.startsWith("SELECT"));
  }

  @Test
  void columnIsACounterOnlyIfNothingElseUsesIt() throws SQLException {
    DocumentModel model =
        shop.bind(
            """
        table: goods
        where: views > 0
        fields:
          title:
          sales: {counter: true}
          views: {counter: true}
          stock: {many: skus, aggregate: SUM(stock), counter: true}
        """);

    assertThat(model.watches())
        .extracting(watch -> watch.used() + " " + watch.counters())
        .containsExactly("{0, 1, 2, 3} {2}", "{1, 2} {2}");
  }

  @Test
  void fingerprintChangesOnlyWithWhatDocumentsUse() throws SQLException {
    shop.db.execute("CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(5), b INT)");
    String yaml = "{table: t, fields: [a]}";
    String first = shop.bind(yaml).fingerprint();

    shop.db.execute("ALTER TABLE t ADD c INT FIRST, MODIFY b TEXT, ADD KEY (a)");
    assertThat(shop.bind(yaml).fingerprint()).isEqualTo(first);

    shop.db.execute("ALTER TABLE t MODIFY a INT");
    assertThat(shop.bind(yaml).fingerprint()).isNotEqualTo(first);
  }

  @Test
  void checksumTellsApartWhatTheReconcilerMustFind() throws SQLException {
    shop.db.execute(
        """
        CREATE TABLE sums (id INT PRIMARY KEY, s VARCHAR(5), d DECIMAL(40,20), r INT);
        INSERT INTO sums VALUES (1, NULL, 1, 1), (2, NULL, 1, 1)""");
    DocumentModel model = shop.bind("{table: sums, routing: r, fields: [s, d]}");
    List<Integer> checksums =
        new ArrayList<>(
            List.of(shop.document(model, "1").checksum(), shop.document(model, "2").checksum()));

    for (String change : List.of("s = ''", "d = d + 0.00000000000000000001", "r = 2")) {
      shop.db.execute("UPDATE sums SET " + change);
      checksums.add(shop.document(model, "1").checksum());
    }

    assertThat(checksums)
        .doesNotHaveDuplicates()
        .endsWith(
            shop.document(shop.bind("{fields: [d, s], routing: r, table: sums}"), "1").checksum());
  }

  @Test
  void wideAndPartlyMappedDefinitionLoads() throws SQLException {
    shop.db.execute(
        "UPDATE goods SET j = '{\"size\": 4,\n\"other\": [true]}', sales = 7 WHERE id = 1");
    DocumentModel model =
        shop.bind(
            """
        table: goods
        fields:
          j: {mapping: {properties: {size: {type: integer}}}}
          sales: {mapping: {type: boolean}}
        """
                + IntStream.range(0, 600)
                    .mapToObj(i -> "  f" + i + ": {column: title}\n")
                    .collect(joining()));

    String index = shop.index(model);

    assertThat(Shop.find(index, "{\"term\": {\"j.size\": 4}}")).containsExactly("1");
    assertThat(Shop.find(index, "{\"term\": {\"sales\": true}}")).containsExactly("1");
  }
}
