package io.searchsync.schema.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.model.Cascade;
import io.searchsync.schema.model.References;
import io.searchsync.schema.model.Watch;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After each foreign key action, what the model says of it must lead to every changed document. */
class CascadesTest {
  private static final String TABLES =
      """
      CREATE TABLE regions (id INT PRIMARY KEY);
      CREATE TABLE sellers (code VARCHAR(8) PRIMARY KEY, region_id INT, FOREIGN KEY (region_id) REFERENCES regions (id) ON DELETE CASCADE);
      CREATE TABLE brands (id INT PRIMARY KEY, name TEXT);
      CREATE TABLE tags (id INT PRIMARY KEY, name TEXT);
      CREATE TABLE users (id INT PRIMARY KEY);
      CREATE TABLE goods (id INT PRIMARY KEY, brand_id INT, seller VARCHAR(8),
        FOREIGN KEY (brand_id) REFERENCES brands (id) ON DELETE SET NULL ON UPDATE CASCADE,
        FOREIGN KEY (seller) REFERENCES sellers (code) ON DELETE CASCADE);
      CREATE TABLE skus (id INT PRIMARY KEY, goods_id INT, FOREIGN KEY (goods_id) REFERENCES goods (id) ON DELETE CASCADE ON UPDATE CASCADE);
      CREATE TABLE notes (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES users (id) ON DELETE CASCADE ON UPDATE CASCADE);
      CREATE TABLE goods_tags (goods_id INT, tag_id INT, PRIMARY KEY (goods_id, tag_id),
        FOREIGN KEY (goods_id) REFERENCES goods (id) ON DELETE CASCADE ON UPDATE CASCADE,
        FOREIGN KEY (tag_id) REFERENCES tags (id) ON DELETE CASCADE ON UPDATE CASCADE);
      CREATE TABLE likes (user_id INT, goods_id INT, PRIMARY KEY (user_id, goods_id),
        FOREIGN KEY (goods_id) REFERENCES goods (id) ON DELETE CASCADE, FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE);
      INSERT INTO regions VALUES (1);
      INSERT INTO sellers VALUES ('ann', 1), ('bob', 1);
      INSERT INTO brands VALUES (1, 'Acme'), (2, 'Zed');
      INSERT INTO tags VALUES (1, 'new'), (2, 'sale');
      INSERT INTO goods VALUES (1, 1, 'ANN'), (2, 1, 'bob'), (3, 2, 'ann'), (4, NULL, NULL);
      INSERT INTO goods_tags VALUES (1, 1), (2, 2), (4, 2)""";
  private static final String GOODS =
      """
      table: goods
      fields:
        brand: {one: brands, value: name}
        skus: {many: skus, fields: [id], mapping: {type: nested}}
        tags: {many: tags, through: {table: goods_tags}, value: name}
      """;
  private static Shop shop;

  @BeforeAll
  static void open() throws SQLException {
    shop = new Shop();
    shop.db.execute(TABLES);
  }

  @AfterAll
  static void close() throws SQLException {
    shop.close();
  }

  private static List<String> cascades(String yaml) throws SQLException {
    return shop.bind(yaml).cascades().stream()
        .map(
            c ->
                c.parent().name().table()
                    + (c.onDelete() ? " delete" : "")
                    + (c.onUpdate() ? " update " : " ")
                    + c.reach())
        .toList();
  }

  @Test
  void cascadesThatAWatchAlreadyFollowsAreLeftOut() throws SQLException {
    assertThat(cascades(GOODS))
        .containsExactlyInAnyOrder(
            "brands delete update REFERENCE",
            "sellers delete REFERENCE",
            "tags delete update REFERENCE",
            "regions delete UNKNOWN");
    assertThat(cascades("{table: brands, fields: [name]}")).isEmpty();
  }

  @Test
  void keyThatIsTheLinkLeadsStraightToTheDocument() throws SQLException {
    assertThat(cascades("{table: notes, fields: [id]}"))
        .containsExactly("users delete update LINK");
  }

  @Test
  void referencesAreNotTrustedWhereTheyWouldMissADocument() throws SQLException {
    assertThat(cascades("{table: goods, where: brand_id IS NULL, fields: [id]}"))
        .contains("brands delete update UNKNOWN");
    assertThat(cascades("{table: goods, fields: {likes: {many: likes, aggregate: COUNT(*)}}}"))
        .contains("users delete UNKNOWN");
    assertThat(cascades("{table: goods_tags, fields: [tag_id]}"))
        .contains(
            "tags update UNKNOWN",
            "tags delete REFERENCE",
            "sellers delete UNKNOWN",
            "regions delete UNKNOWN");
  }

  @Test
  void aTreesRowsAreFoundByTermsAndAFollowedRowIsNeverPassedOver() throws SQLException {
    shop.db.execute(
        """
      CREATE TABLE folders (id INT PRIMARY KEY, up INT, FOREIGN KEY (id) REFERENCES users (id) ON DELETE CASCADE,
        FOREIGN KEY (up) REFERENCES folders (id) ON DELETE SET NULL);
      CREATE TABLE labels (id INT PRIMARY KEY, shown INT);
      CREATE TABLE boxes (id INT PRIMARY KEY, label INT, FOREIGN KEY (label) REFERENCES labels (id) ON UPDATE CASCADE)""");
    assertThat(
            cascades(
                "{table: users, fields: {path: {ancestors: folders, join: {id: id}, value: id}}}"))
        .contains("users delete REFERENCE", "folders delete REFERENCE");
    // A label's new id reaches the boxes' own column too, whether or not the label is shown.
    assertThat(
            shop.bind(
                    "{table: boxes, fields: {label: , l: {one: labels, where: shown = 1, value: id}}}")
                .watches()
                .get(1)
                .conditions())
        .isEmpty();
    assertThat(
            shop.bind(
                    "{table: boxes, where: label = 1 AND id > 1, fields: {l: {one: labels, value: id}}}")
                .watches()
                .get(0)
                .conditions())
        .extracting(condition -> condition.column().name())
        .containsExactly("id");
  }

  @Test
  void referencesFindExactlyTheDocumentsThatADeleteChanges() throws SQLException {
    DocumentModel model = shop.bind(GOODS);
    String index = shop.index(model);
    assertThat(Shop.search().sources(index)).isEqualTo(shop.sources(model));
    Map<String, List<String>> expected =
        Map.of("brands", List.of("1", "2"), "tags", List.of("1"), "sellers", List.of("1", "3"));

    expected.forEach(
        (table, ids) -> {
          Cascade cascade =
              model.cascades().stream()
                  .filter(c -> c.parent().name().table().equals(table))
                  .findFirst()
                  .orElseThrow();
          String term =
              References.term(cascade.number(), List.of(table.equals("sellers") ? "ann" : "1"));
          assertThat(
                  Shop.find(
                      index, "{\"term\": {\"%s\": \"%s\"}}".formatted(References.FIELD, term)))
              .containsExactlyInAnyOrderElementsOf(ids);
        });
    assertThat(model.watches().get(0).used().get(2))
        .as("a changed seller changes the references")
        .isTrue();
    assertThat(model.mappings().get("_meta"))
        .isEqualTo(
            Shop.json(
                """
        {"doris": {"array_fields": ["skus", "tags"]}, "trino": {"skus": {"isArray": true}, "tags": {"isArray": true}}}"""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        GOODS,
        "{table: goods, fields: [brand_id]}",
        "{table: goods, where: brand_id = 1, fields: {t: {many: goods_tags, order-by: tag_id, limit: 1, value: tag_id}}}",
        "{table: tags, fields: {goods: {many: goods, through: {table: goods_tags}, fields: {id: , b: {one: brands, value: id}}}}}",
        "{table: brands, fields: {goods: {many: goods, fields: {id: , n: {many: goods_tags, aggregate: COUNT(*)}}}}}",
        "{table: goods_tags, fields: {g: {one: goods, fields: [brand_id]}}}",
        "{table: goods, where: b IS NULL, fields: {id: , b: {one: brands, value: id, hidden: true}}}",
        "{table: goods, where: t IS NULL, fields: {id: , t: {one: tags, through: {table: goods_tags, order-by: tag_id}, value: name}}}",
        "{table: goods, fields: {t: {many: tags, through: {table: goods_tags}, key: name, value: id}}}",
        "{table: tags, fields: {n: {sql: g.brand_id}, g: {one: goods, through: {table: goods_tags}, order-by: id, fields: [id], hidden: true}}}"
      })
  void everyChangedDocumentIsFoundOrAReconcileIsOwed(String yaml) throws SQLException {
    DocumentModel model = shop.bind(yaml);
    try (Connection root = shop.db.connect();
        Statement statement = root.createStatement()) {
      root.setAutoCommit(false);
      for (String table : List.of("brands", "tags", "goods", "regions")) {
        for (boolean delete : table.equals("regions") ? List.of(true) : List.of(true, false)) {
          Map<String, String> before = bodies(model, root);
          Set<String> found = new HashSet<>();
          List<List<String>> images = rowOne(model, statement, table);
          statement.execute(
              (delete ? "DELETE FROM " + table : "UPDATE " + table + " SET id = 9")
                  + " WHERE id = 1");
          followWatches(model, root, table, delete, images, found);
          boolean owed = followCascades(model, table, delete, before, found);
          Map<String, String> after = bodies(model, root);
          root.rollback();

          before.keySet().removeAll(found);
          after.keySet().removeAll(found);
          assertThat(owed || after.equals(before))
              .as("%s of %s", delete ? "delete" : "update", table)
              .isTrue();
        }
      }
    }
  }

  /** For each watch, the link of the table's row 1; empty if it watches another table. */
  private static List<List<String>> rowOne(DocumentModel model, Statement statement, String table)
      throws SQLException {
    List<List<String>> links = new ArrayList<>();
    for (Watch watch : model.watches()) {
      try (ResultSet row = statement.executeQuery("SELECT * FROM " + table + " WHERE id = 1")) {
        row.next();
        links.add(
            watch.table().name().table().equals(table)
                ? List.of(row.getString(watch.link().get(0).name()))
                : List.of());
      }
    }
    return links;
  }

  private static void followWatches(
      DocumentModel model,
      Connection root,
      String table,
      boolean delete,
      List<List<String>> images,
      Set<String> found)
      throws SQLException {
    for (Watch watch : model.watches()) {
      if (watch.table().name().table().equals(table) && (delete || watch.used().get(0))) {
        List<String> old = images.get(watch.number());
        List<List<String>> links =
            !delete && watch.link().get(0).position() == 0
                ? List.of(old, List.of("9"))
                : List.of(old);
        found.addAll(
            watch.direct()
                ? links.stream().map(link -> model.identity().idOf(link).text()).toList()
                : Shop.texts(model.fanOut().page(root, watch.number(), links, null, 99)));
      }
    }
  }

  /** Whether a reconcile is owed. */
  private static boolean followCascades(
      DocumentModel model,
      String table,
      boolean delete,
      Map<String, String> bodies,
      Set<String> found) {
    boolean owed = false;
    for (Cascade cascade : model.cascades()) {
      if (cascade.parent().name().table().equals(table)
          && (delete ? cascade.onDelete() : cascade.onUpdate())) {
        owed |= cascade.reach() == Cascade.Reach.UNKNOWN;
        String term = '"' + References.term(cascade.number(), List.of("1")) + '"';
        bodies.forEach(
            (id, body) -> {
              if (body.contains(term)) {
                found.add(id);
              }
            });
      }
    }
    return owed;
  }

  private static Map<String, String> bodies(DocumentModel model, Connection connection)
      throws SQLException {
    Map<String, String> bodies = new HashMap<>();
    model
        .reader()
        .range(connection, KeyRange.ALL, 99)
        .documents()
        .forEach(document -> bodies.put(document.id().text(), new String(document.body(), UTF_8)));
    return bodies;
  }
}
