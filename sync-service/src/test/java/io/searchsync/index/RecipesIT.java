package io.searchsync.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.scenario.Recipes;
import io.searchsync.scenario.Scenario;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Each recipe of the manual loads, and follows changes to each of its tables. OpenSearchIT has the
 * synonyms.
 */
class RecipesIT {
  @AutoClose private final Scenario shop = new Scenario();

  @Test
  void aWooCommerceProduct() {
    shop.sql(
        """
        CREATE TABLE wp_posts (ID BIGINT UNSIGNED PRIMARY KEY, post_title TEXT, post_type VARCHAR(20), post_status VARCHAR(20), post_parent BIGINT UNSIGNED, KEY (post_parent));
        CREATE TABLE wp_postmeta (meta_id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, post_id BIGINT UNSIGNED, meta_key VARCHAR(255), meta_value LONGTEXT, KEY (post_id));
        CREATE TABLE wp_terms (term_id BIGINT UNSIGNED PRIMARY KEY, name VARCHAR(200));
        CREATE TABLE wp_term_taxonomy (term_taxonomy_id BIGINT UNSIGNED PRIMARY KEY, term_id BIGINT UNSIGNED, taxonomy VARCHAR(32), UNIQUE (term_id, taxonomy));
        CREATE TABLE wp_term_relationships (object_id BIGINT UNSIGNED, term_taxonomy_id BIGINT UNSIGNED, term_order INT, PRIMARY KEY (object_id, term_taxonomy_id), KEY (term_taxonomy_id));
        INSERT INTO wp_posts VALUES (1, 'Mug', 'product', 'publish', 0), (2, 'Shirt', 'product', 'publish', 0), (3, 'S', 'product_variation', 'publish', 2),
          (4, 'L', 'product_variation', 'publish', 2), (5, 'Cap', 'product', 'draft', 0);
        INSERT INTO wp_postmeta (post_id, meta_key, meta_value) VALUES (1, '_sku', 'M1'), (1, '_price', '4.5'), (1, 'material', 'clay'), (1, '_edit_lock', '1'),
          (2, '_price', ''), (3, '_price', '20'), (4, '_price', '22');
        INSERT INTO wp_terms VALUES (1, 'Kitchen'), (2, 'Gifts'), (3, 'new');
        INSERT INTO wp_term_taxonomy VALUES (11, 1, 'product_cat'), (12, 2, 'product_cat'), (13, 3, 'product_tag');
        INSERT INTO wp_term_relationships VALUES (1, 11, 2), (1, 12, 1), (1, 13, 0)""");
    shop.define(Recipes.yaml("A WooCommerce product"));
    String meta =
        "(SELECT %s FROM wp_postmeta WHERE post_id = p.ID AND meta_key = '%s' ORDER BY meta_id LIMIT 1)";
    String products =
        """
        SELECT ID AS id, JSON_OBJECT('title', post_title, 'sku', %s, 'categories', %s,
          'price', COALESCE(%s, (SELECT MIN(meta_value + 0) FROM wp_posts v JOIN wp_postmeta ON post_id = v.ID AND meta_key = '_price'
            WHERE v.post_parent = p.ID AND v.post_status = 'publish')),
          'attributes', (SELECT JSON_EXTRACT(CONCAT('{', COALESCE(GROUP_CONCAT(JSON_QUOTE(meta_key), ':', JSON_QUOTE(meta_value)), ''), '}'), '$')
            FROM wp_postmeta WHERE post_id = p.ID AND LEFT(meta_key, 1) <> '_')) AS doc
        FROM wp_posts p WHERE post_type = 'product' AND post_status = 'publish'"""
            .formatted(
                meta.formatted("meta_value", "_sku"),
                Scenario.array(
                    "JSON_QUOTE(name)",
                    "term_order",
                    "wp_term_relationships JOIN wp_term_taxonomy USING (term_taxonomy_id) JOIN wp_terms USING (term_id) WHERE object_id = p.ID AND taxonomy = 'product_cat'"),
                meta.formatted("NULLIF(meta_value, '') + 0", "_price"));
    shop.assertEquals(products);

    long published = shop.metric("events_published_total");
    shop.sql(
        "UPDATE wp_postmeta SET meta_value = '2' WHERE meta_key = '_edit_lock'; INSERT INTO wp_posts VALUES (6, 'Mug', 'revision', 'inherit', 1)");
    shop.sync();
    assertThat(shop.metric("events_published_total")).isEqualTo(published);

    follows(
        products,
        "UPDATE wp_postmeta SET meta_value = '18' WHERE post_id = 4; UPDATE wp_terms SET name = 'Home' WHERE term_id = 1",
        "UPDATE wp_posts SET post_status = IF(ID = 4, 'private', 'publish') WHERE ID IN (4, 5); UPDATE wp_postmeta SET meta_key = 'lock' WHERE meta_key = '_edit_lock'",
        "UPDATE wp_term_taxonomy SET taxonomy = 'product_cat' WHERE term_id = 3; UPDATE wp_postmeta SET meta_value = '9' WHERE post_id = 2");
    assertThat(shop.find(shop.index, "{\"term\": {\"attributes.material\": \"clay\"}}"))
        .containsExactly("1");
  }

  @Test
  void severalLanguagesUnderIdsThatPassBetweenRows() {
    shop.sql(
        """
        CREATE TABLE catalog_products (entity_id INT PRIMARY KEY, sku VARCHAR(64) NOT NULL UNIQUE);
        CREATE TABLE catalog_texts (entity_id INT, attribute_id INT, store_id INT, value VARCHAR(255), PRIMARY KEY (entity_id, attribute_id, store_id));
        INSERT INTO catalog_products VALUES (1, 'a'), (2, 'b');
        INSERT INTO catalog_texts VALUES (1, 73, 0, 'Chair'), (1, 73, 2, 'Stuhl'), (1, 74, 0, 'Sit'), (2, 73, 0, 'Sofa')""");
    shop.define(Recipes.yaml("Several languages, with a store fallback"));
    String text =
        "(SELECT value FROM catalog_texts WHERE entity_id = p.entity_id AND attribute_id = %d AND store_id = %d)";
    follows(
        "SELECT sku AS id, JSON_OBJECT('name', JSON_OBJECT('english', COALESCE(%2$s, %1$s), 'german', COALESCE(%3$s, %1$s)), 'slogan', %4$s) AS doc FROM catalog_products p"
            .formatted(
                text.formatted(73, 0),
                text.formatted(73, 1),
                text.formatted(73, 2),
                text.formatted(74, 0)),
        "DELETE FROM catalog_texts WHERE store_id = 2; INSERT INTO catalog_texts VALUES (2, 73, 1, 'Couch')",
        "BEGIN; UPDATE catalog_products SET sku = 'c' WHERE sku = 'a'; UPDATE catalog_products SET sku = 'a' WHERE sku = 'b'; COMMIT",
        "UPDATE catalog_products SET sku = 'A' WHERE sku = 'a'");
    assertThat(shop.admin().get(shop.path("/documents/A")).path("verdict").asString())
        .isEqualTo("equal");
    assertThat(shop.admin().reconcile(shop.index, false).path("clean").asBoolean()).isTrue();
  }

  @Test
  void aCategoryPath() {
    shop.sql(
        """
        CREATE TABLE shelf_categories (id INT PRIMARY KEY, parent_id INT, name VARCHAR(20), FOREIGN KEY (parent_id) REFERENCES shelf_categories (id) ON DELETE SET NULL);
        CREATE TABLE shelf_items (id INT PRIMARY KEY, category_id INT, KEY (category_id));
        INSERT INTO shelf_categories VALUES (1, NULL, 'Home'), (2, 1, 'Kitchen'), (3, 2, 'Mugs'), (4, NULL, 'Garden'), (5, 3, 'Large');
        INSERT INTO shelf_items VALUES (1, 5), (2, 2), (3, NULL)""");
    shop.define(Recipes.yaml("A category path"));
    String paths =
        "SELECT id, JSON_OBJECT('path', %s) AS doc FROM shelf_items i"
            .formatted(
                Scenario.array(
                    "JSON_OBJECT('id', c.id, 'name', c.name)",
                    "FIELD(c.id, a.id, b.id, d.id, d.parent_id) DESC",
                    """
        shelf_categories a LEFT JOIN shelf_categories b ON b.id = a.parent_id LEFT JOIN shelf_categories d ON d.id = b.parent_id
          JOIN shelf_categories c ON c.id IN (a.id, b.id, d.id, d.parent_id) WHERE a.id = i.category_id"""));
    follows(
        paths,
        "UPDATE shelf_categories SET name = 'House' WHERE id = 1",
        "UPDATE shelf_categories SET parent_id = 4 WHERE id = 2");
    assertThat(shop.find(shop.index, "{\"term\": {\"path.id\": 4}}")).containsExactly("1", "2");
    follows(paths, "DELETE FROM shelf_categories WHERE id = 4");
  }

  @Test
  void aGeoPoint() {
    shop.sql(
        "CREATE TABLE stores (id INT PRIMARY KEY, latitude DECIMAL(9, 6), longitude DECIMAL(9, 6)); INSERT INTO stores VALUES (1, 52.37, 4.9), (2, 48.86, NULL)");
    shop.define(Recipes.yaml("A geo point"));
    follows(
        "SELECT id, IF(longitude IS NULL, JSON_OBJECT('location', NULL), JSON_OBJECT('location', JSON_OBJECT('lat', latitude, 'lon', longitude))) AS doc FROM stores",
        "UPDATE stores SET longitude = 2.35 WHERE id = 2");
    assertThat(
            shop.find(
                shop.index,
                "{\"geo_distance\": {\"distance\": \"9km\", \"location\": \"48.85,2.3\"}}"))
        .containsExactly("2");
  }

  @Test
  void suggestions() {
    shop.sql(
        "CREATE TABLE books (id INT PRIMARY KEY, title VARCHAR(99), keywords VARCHAR(99), sales INT); INSERT INTO books VALUES (1, 'Rivers', 'water, boats', 5), (2, 'Walks', NULL, NULL), (3, NULL, NULL, 1)");
    shop.define(Recipes.yaml("Suggestions"));
    shop.sql("UPDATE books SET sales = 9 WHERE id = 2");
    shop.sync();
    assertThat(
            shop.search
                .post(
                    "/" + shop.index + "/_search",
                    """
        {"suggest": {"s": {"prefix": "wa", "completion": {"field": "suggest"}}}}""")
                .at("/suggest/s/0/options")
                .findValuesAsString("text"))
        .containsExactly("Walks", "water");
    assertThat(shop.deadLetters()).isEmpty();
  }

  @Test
  void scheduledPublishingByAnAliasThatFollowsItsDefinition() {
    String alias = "published_articles";
    String all = "{\"match_all\": {}}";
    shop.sql(
        "CREATE TABLE articles (id INT PRIMARY KEY, title VARCHAR(99), publish_at DATETIME); INSERT INTO articles VALUES (1, 'Old', '2001-01-01'), (2, 'Soon', '2101-01-01')");
    String yaml = Recipes.yaml("Scheduled publishing");
    shop.define(yaml);
    assertThat(shop.find(alias, all)).containsExactly("1");
    shop.sql("UPDATE articles SET publish_at = UTC_TIMESTAMP() + INTERVAL 2 SECOND WHERE id = 2");
    shop.service.await("its time to come", () -> shop.find(alias, all).size() == 2);

    assertThat(shop.apply("", yaml.replace("lte: now", "lte: '2002'")).path("action").asString())
        .isEqualTo("settings");
    assertThat(shop.find(alias, all)).containsExactly("1");

    shop.define(yaml.replace(alias, "live_articles").replace("[title,", "[id, title,"));
    assertThat(shop.search.exists(alias)).isFalse();
    assertThat(shop.search.indicesBehind("live_articles"))
        .isEqualTo(shop.search.indicesBehind(shop.index));
    shop.admin().awaitSuccess(shop.admin().post(shop.path("/rollback")));
    assertThat(shop.search.exists("live_articles")).isFalse();
    assertThat(shop.find(alias, all)).containsExactly("1");

    shop.search.put("/their_articles", "{}");
    try {
      assertThat(
              shop.admin()
                  .sendDefinition(shop.index, "", yaml.replace(alias, "their_articles"))
                  .body())
          .contains("request body:3", "is in use for their_articles");
    } finally {
      shop.search.delete("/their_articles");
    }
    assertThat(
            shop.admin()
                .sendDefinition(alias, "?dryRun=true", "{table: articles, fields: [title]}")
                .body())
        .contains("has the alias " + alias);
    shop.admin().delete(shop.path(""));
    assertThat(shop.search.exists(alias)).isFalse();
  }

  @Test
  void changingATableBuildsNothing() {
    shop.allowRepairs()
        .sql(
            "CREATE TABLE parts (id INT PRIMARY KEY, price INT, weight INT); INSERT INTO parts VALUES (1, 5, 1), (2, 6, 2), (3, 7, 3)");
    shop.define("{table: parts, fields: [price, weight]}");
    List<String> generation = shop.search.indicesBehind(shop.index);
    assertThat(shop.apply("", Recipes.yaml("Changing a MySQL table")).path("action").asString())
        .isEqualTo("settings");
    shop.sql(
        "ALTER TABLE parts CHANGE price unit_price INT; UPDATE parts SET unit_price = 9 WHERE id = 1");
    shop.assertEquals(
        "SELECT id, JSON_OBJECT('price', unit_price, 'weight', weight) AS doc FROM parts");
    assertThat(
            shop.apply("", "{table: parts, fields: {price: {column: unit_price}, weight: }}")
                .path("action")
                .asString())
        .isEqualTo("settings");

    shop.sql(
        "ALTER TABLE parts DROP weight, ADD colour VARCHAR(9) DEFAULT 'red'; DELETE FROM parts WHERE id = 2");
    assertThat(shop.admin().awaitState(shop.index, "stalled").path("reason").asString())
        .contains("no column 'weight'", "renamed:", "?inPlace=true");
    shop.apply("?inPlace=true", "{table: parts, fields: {price: {column: unit_price}, colour: }}");
    shop.sql("UPDATE parts SET colour = 'blue' WHERE id = 3");
    shop.assertEquals(
        "SELECT id, JSON_OBJECT('price', unit_price, 'colour', colour) AS doc FROM parts");
    assertThat(shop.search.indicesBehind(shop.index)).isEqualTo(generation);
  }

  private void follows(String documents, String... changes) {
    shop.assertEquals(documents);
    for (String change : changes) {
      shop.sql(change);
      shop.assertEquals(documents);
    }
    shop.assertNoUnexpectedRepair();
  }
}
