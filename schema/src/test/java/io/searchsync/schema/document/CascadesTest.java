package io.searchsync.schema.document;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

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
            "brands delete REFERENCE",
            "sellers delete REFERENCE",
            "tags delete REFERENCE",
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
}
