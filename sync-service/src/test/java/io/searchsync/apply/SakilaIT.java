package io.searchsync.apply;

import static io.searchsync.scenario.Scenario.array;

import io.searchsync.scenario.PrivateService;
import io.searchsync.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * MySQL's sample database, from the schema.sql and data.sql in the folder that -Dsakila.dir names.
 */
@EnabledIfSystemProperty(named = "sakila.dir", matches = ".+")
class SakilaIT {
  private static final String FILMS =
      """
      table: film
      fields:
        title:
        rating:
        rental_rate:
        language: {one: language, join: {language_id: language_id}, value: name}
        actors:
          many: actor
          through: {table: film_actor}
          fields: [actor_id, last_name]
        categories: {many: category, through: {table: film_category}, value: name}
        copies:
          many: inventory
          fields:
            inventory_id:
            store: {one: store, fields: [store_id, address_id]}
        in_store_1: {many: inventory, where: store_id = 1, aggregate: COUNT(*)}
        in_store_2: {many: inventory, where: store_id = 2, aggregate: COUNT(*)}""";

  private static final String FILMS_IN_SQL =
      """
      SELECT film_id AS id, JSON_OBJECT('title', title, 'rating', rating, 'rental_rate', rental_rate,
        'language', (SELECT name FROM language WHERE language_id = f.language_id),
        'in_store_1', (SELECT COUNT(*) FROM inventory WHERE film_id = f.film_id AND store_id = 1),
        'in_store_2', (SELECT COUNT(*) FROM inventory WHERE film_id = f.film_id AND store_id = 2),
        'actors', %s, 'categories', %s, 'copies', %s) AS doc
      FROM film f"""
          .formatted(
              array(
                  "JSON_OBJECT('actor_id', actor_id, 'last_name', last_name)",
                  "actor_id",
                  "film_actor JOIN actor USING (actor_id) WHERE film_id = f.film_id"),
              array(
                  "JSON_QUOTE(name)",
                  "category_id",
                  "film_category JOIN category USING (category_id) WHERE film_id = f.film_id"),
              array(
                  "JSON_OBJECT('inventory_id', inventory_id, 'store', JSON_OBJECT('store_id', store_id, 'address_id', address_id))",
                  "inventory_id",
                  "inventory JOIN store USING (store_id) WHERE film_id = f.film_id"));

  private static final String CUSTOMERS =
      """
      table: customer
      fields:
        email:
        address:
          one: address
          fields:
            address:
            city: {one: city, fields: {city: , country: {one: country, value: country}}}
        payments: {many: payment, aggregate: COUNT(*)}
        paid: {many: payment, aggregate: SUM(amount)}""";

  private static final String CUSTOMERS_IN_SQL =
      """
      SELECT customer_id AS id, JSON_OBJECT('email', email,
        'address', JSON_OBJECT('address', address, 'city', JSON_OBJECT('city', city, 'country', country)),
        'payments', (SELECT COUNT(*) FROM payment WHERE customer_id = c.customer_id),
        'paid', (SELECT SUM(amount) FROM payment WHERE customer_id = c.customer_id)) AS doc
      FROM customer c JOIN address USING (address_id) JOIN city USING (city_id) JOIN country USING (country_id)""";

  private static final String EDITS =
      """
      UPDATE film SET title = 'RENAMED', rating = 'R', language_id = 2 WHERE film_id = 1;
      INSERT INTO film (title, language_id) VALUES ('NEW', 3);
      UPDATE language SET name = 'Inglese' WHERE language_id = 2;
      UPDATE actor SET last_name = 'OTHER' WHERE actor_id = 1;
      DELETE FROM film_actor WHERE actor_id = 2;
      UPDATE category SET name = 'Thriller' WHERE category_id = 11;
      UPDATE film_category SET category_id = 1 WHERE film_id = 5;
      UPDATE inventory SET store_id = 2, film_id = 14 WHERE inventory_id = 20;
      UPDATE customer SET email = NULL, address_id = 9 WHERE customer_id = 1;
      UPDATE address SET address = 'Elsewhere', city_id = 1 WHERE address_id = 20;
      UPDATE city SET city = 'Renamed', country_id = 2 WHERE city_id = 300 OR city_id = 42;
      UPDATE country SET country = 'Bharat' WHERE country = 'India';
      UPDATE payment SET customer_id = 30, amount = 100 WHERE payment_id = 5000;
      DELETE FROM payment WHERE customer_id = 40;
      DELETE FROM rental WHERE customer_id = 50;
      UPDATE staff SET email = NULL""";

  /** Each of these cascades into other tables. */
  private static final String NEW_KEYS =
      """
      UPDATE film SET film_id = 2000 WHERE film_id = 2;
      UPDATE actor SET actor_id = 2000 WHERE actor_id = 3;
      UPDATE category SET category_id = 200 WHERE category_id = 4;
      UPDATE language SET language_id = 200 WHERE language_id = 2;
      UPDATE customer SET customer_id = 2000 WHERE customer_id = 5;
      UPDATE city SET city_id = 2000 WHERE city_id = 42;
      UPDATE country SET country_id = 2000 WHERE country_id = 44;
      UPDATE address SET address_id = 2000 WHERE address_id = 1""";

  @AutoClose private final Scenario films = PrivateService.scenario();
  @AutoClose private final Scenario customers = films.sibling();

  @Test
  void filmsAndCustomersFollowEditsToEveryTable() throws IOException {
    String schema = read("schema.sql");
    // The tables and their triggers, in this test's database. Views and routines play no part.
    films
        .session()
        .execute(
            schema
                .substring(schema.indexOf("CREATE TABLE"), schema.indexOf("CREATE VIEW"))
                .replaceAll("(?m)^(DELIMITER|--).*", "")
                .replace(";;", ";")
                .strip()
                .transform("SET foreign_key_checks = 0;"::concat));
    films.session().execute(read("data.sql").replace("USE sakila;", "").strip());
    films.sql("SET autocommit = 1, foreign_key_checks = 1");

    films.define(FILMS);
    customers.define(CUSTOMERS);
    assertBothEqualMysql();

    films.sql(EDITS);
    assertBothEqualMysql();
    films.sql("UPDATE store SET address_id = 3 WHERE store_id = 2");
    assertBothEqualMysql();
    films.sql(NEW_KEYS);
    assertBothEqualMysql();
    films.assertNoRepair();
    customers.assertNoRepair();

    films.sql("UPDATE store SET store_id = 3 WHERE store_id = 2");
    assertBothEqualMysql();
  }

  private void assertBothEqualMysql() {
    films.assertEquals(FILMS_IN_SQL);
    customers.assertEquals(CUSTOMERS_IN_SQL);
  }

  private static String read(String file) throws IOException {
    return Files.readString(Path.of(System.getProperty("sakila.dir"), file));
  }
}
