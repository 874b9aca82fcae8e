package io.searchsync.schema.document;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReferenceExamplesTest {
  private static Shop shop;

  @BeforeAll
  static void open() throws SQLException {
    shop = new Shop();
    shop.db.execute(
        """
        CREATE TABLE brands (id INT PRIMARY KEY, name VARCHAR(50), country CHAR(2));
        CREATE TABLE goods (id INT PRIMARY KEY, title VARCHAR(99), code VARCHAR(9) NOT NULL, price DECIMAL(10,2), list_price DECIMAL(10,2), sales INT,
          seller_id INT NOT NULL, attributes JSON, brand_id INT, created DATETIME, category_id INT, tag_ids TEXT,
          UNIQUE (seller_id, code), FOREIGN KEY (brand_id) REFERENCES brands (id));
        CREATE TABLE goods_meta (goods_id INT, meta_key VARCHAR(9), meta_value TEXT, PRIMARY KEY (goods_id, meta_key), FOREIGN KEY (goods_id) REFERENCES goods (id));
        CREATE TABLE categories (id INT PRIMARY KEY, parent_id INT, name VARCHAR(9));
        CREATE TABLE skus (id INT PRIMARY KEY, goods_id INT, colour VARCHAR(9), stock INT, price INT, FOREIGN KEY (goods_id) REFERENCES goods (id));
        CREATE TABLE tags (id INT PRIMARY KEY, name VARCHAR(9));
        CREATE TABLE goods_tags (goods_id INT, tag_id INT);
        INSERT INTO brands VALUES (1, 'Acme', 'NL');
        INSERT INTO goods VALUES (1, 'A phone', 'P1', 5, 6, 7, 8, '{"colour": "red"}', 1, '2031-04-05 06:07:08', 1, '1');
        INSERT INTO goods_meta VALUES (1, 'colour', 'red');
        INSERT INTO categories VALUES (1, NULL, 'phones');
        INSERT INTO skus VALUES (1, 1, 'red', 2, 5);
        INSERT INTO tags VALUES (1, 'new');
        INSERT INTO goods_tags VALUES (1, 1)""");
  }

  @AfterAll
  static void close() throws SQLException {
    shop.close();
  }

  @ParameterizedTest(name = "example {index}")
  @MethodSource("io.searchsync.schema.definition.Reference#examples")
  void exampleLoadsAndIsSearchable(String yaml) throws SQLException {
    assertThat(Shop.find(shop.index(shop.bind(yaml)), "{\"match\": {\"title\": \"phone\"}}"))
        .containsExactly(yaml.contains("\nid:") ? "8_P1" : "1");
  }
}
