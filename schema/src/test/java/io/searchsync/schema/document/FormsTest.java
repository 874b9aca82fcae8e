package io.searchsync.schema.document;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.definition.DefinitionParser;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.model.ColumnCondition;
import io.searchsync.schema.read.DocumentBatch;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/**
 * What random trees do not reach of ids, shapes and joins: their edges, their cost, and their
 * refusals.
 */
class FormsTest {
  private static Shop shop;

  @BeforeAll
  static void open() throws SQLException {
    shop = new Shop();
    shop.db.execute(
        """
        CREATE TABLE goods (id INT PRIMARY KEY, tenant INT NOT NULL, code VARCHAR(9) NOT NULL, name VARCHAR(9) NOT NULL, note VARCHAR(9),
          tags TEXT, codes JSON, node INT, lat DOUBLE, UNIQUE (tenant, code), UNIQUE (note));
        CREATE TABLE meta (id INT PRIMARY KEY, goods INT, k VARCHAR(9), v LONGTEXT, KEY (goods));
        CREATE TABLE tags (code VARCHAR(9) PRIMARY KEY, flag BIT(1), zip INT(5) ZEROFILL, seen TIMESTAMP NULL);
        CREATE TABLE nodes (id INT PRIMARY KEY, up INT);
        CREATE TABLE words (code VARCHAR(9) PRIMARY KEY, up VARCHAR(9));
        CREATE TABLE bare (goods INT, word VARCHAR(9));
        CREATE TABLE named (code VARCHAR(9) NOT NULL, n INT, UNIQUE (n), UNIQUE KEY by_code (code));
        INSERT INTO goods VALUES (1, 7, 'a_b', 'x', NULL, ' b c | a ||A|b c', '["q\\\\"t", "é", "a"]', 64, 1.5), (2, -7, 'b c', 'y', NULL, NULL, '[]', 65, NULL);
        INSERT INTO meta VALUES (1, 1, 'size', '{"w": 2}'), (2, 1, 'colour', 'red'), (3, 1, 'COLOUR', 'blue'), (4, 1, NULL, 'none'), (5, 1, 'colour', 'green'), (6, 1, 'a.b', NULL), (7, 1, '', 'x');
        INSERT INTO tags VALUES ('a', 1, 12, '2031-04-05 20:00:00'), ('b c', 0, 1, NULL), ('q"t', 0, 1, NULL), ('é', 0, 1, NULL);
        INSERT INTO words VALUES ('a_b', 'TOP'), ('top', NULL);
        INSERT INTO bare VALUES (1, 'b'), (1, 'a'), (1, 'A'), (1, 'a');
        INSERT INTO named VALUES ('b', 1), ('a', NULL);
        INSERT INTO nodes VALUES %s"""
            .formatted(
                IntStream.rangeClosed(1, 65)
                    .mapToObj(id -> "(" + id + ", " + (id - 1) + ")")
                    .collect(joining(", "))));
  }

  @AfterAll
  static void close() throws SQLException {
    shop.close();
  }

  private static JsonNode first(String fields) throws SQLException {
    return Shop.json(
        shop.document(shop.bind("{table: goods, fields: {" + fields + "}}"), "1")
            .source()
            .toString());
  }

  @Test
  void anIdIsReadBackToItsRowAndNoOtherSpellingIs() throws SQLException {
    DocumentModel model = shop.bind("{table: goods, id: 'g/{Tenant}_{code}', fields: [id]}");
    assertThat(shop.sources(model)).containsOnlyKeys("g/7_a_b", "g/-7_b c");
    assertThat(
            model
                .reader()
                .byIds(
                    shop.connection, Shop.ids(List.of("g/7_a_b", "g/-7_B C", "g/07_a_b", "1", "")))
                .documents())
        .extracting(document -> document.id().text())
        .containsExactly("g/7_a_b");
    assertThat(model.identity().hasOrderedSlots()).isFalse();
    assertThat(
            shop.document(
                    shop.bind("{table: goods, id: '{id}-{code}-{name}', fields: [id]}"), "2-b c-y")
                .slot())
        .isEqualTo(2);
    assertThat(shop.sources(shop.bind("{table: named, fields: [n]}")).keySet())
        .containsExactly("a", "b");
  }

  @Test
  void attributesOfOneTableCostOneQueryAndMeetOnlyTheirOwnRows() throws SQLException {
    String fields =
        IntStream.range(0, 48)
                .mapToObj(
                    i ->
                        "a%1$d: {one: meta, join: {id: goods}, where: k = 'k%1$d', order-by: id, value: v}, "
                            .formatted(i))
                .collect(joining())
            + "colour: {one: meta, join: {id: goods}, where: k = 'Colour', order-by: id, value: v}, "
            + "size: {fields: {w: {one: meta, join: {id: goods}, where: k = 'size', order-by: id, sql: \"JSON_EXTRACT(v, '$.w') + 1\"}}}";
    assertThat(
            shop.bind("{table: goods, fields: {" + fields + "}}")
                .reader()
                .statements(new DocumentId("1")))
        .hasSize(2);
    JsonNode document = first(fields);
    assertThat(document.path("colour").asString()).isEqualTo("red");
    assertThat(document.at("/size/w").asInt()).isEqualTo(3);
    assertThat(document.path("a7").isNull()).isTrue();
  }

  @Test
  void keysAreSearchableAndAddNothingToTheMapping() throws SQLException {
    DocumentModel model =
        shop.bind(
            "{table: goods, fields: {attributes: {many: meta, join: {id: goods}, key: k, value: v}}}");
    String index = shop.index(model);
    assertThat(Shop.search().sources(index))
        .containsOnly(
            Map.entry(
                "1",
                Shop.json(
                    """
            {"attributes": {"size": "{\\"w\\": 2}", "colour": "red", "COLOUR": "blue", "a.b": null, "": "x"}}""")),
            Map.entry("2", Shop.json("{\"attributes\": {}}")));
    assertThat(Shop.find(index, "{\"term\": {\"attributes.colour\": \"red\"}}"))
        .containsExactly("1");
    assertThat(Shop.search().get("/" + index + "/_mapping").toString()).doesNotContain("colour");
  }

  @Test
  void listsOfTextIdsKeepTheirOrderAndSpelling() throws SQLException {
    String fields =
        """
        listed: {many: tags, join: {tags: code}, split: '|', value: code}, json: {many: tags, join: {codes: code}, value: code},
        n: {many: tags, join: {codes: code}, aggregate: COUNT(*), hidden: true}, count: {sql: n}, items: {column: tags, split: '|'},
        one: {one: tags, join: {tags: code}, split: '|', value: code, hidden: true}, head: {sql: one}""";
    assertThat(first(fields))
        .isEqualTo(
            Shop.json(
                """
        {"listed": ["b c", "a"], "json": ["q\\"t", "é", "a"], "count": 3, "head": "b c", "items": ["b c", "a", "A", "b c"]}"""));
    DocumentModel model =
        shop.bind("{table: goods, fields: {json: {many: tags, join: {codes: code}, value: code}}}");
    assertThat(
            Shop.texts(
                model.fanOut().some(shop.connection, 1, List.of(List.of("q\"t"), List.of("(")), 9)))
        .containsExactly("1");
    assertThat(model.fanOut().some(shop.connection, 1, List.of(List.of("."), List.of("")), 9))
        .isEmpty();
  }

  @Test
  void aLongItemCostsOnlyItsOwnLengthAndNumbersNameTextIds() throws SQLException {
    shop.db.execute(
        """
      CREATE TABLE lists (id INT PRIMARY KEY, items MEDIUMTEXT, codes JSON);
      CREATE TABLE texts (id INT PRIMARY KEY, code TEXT);
      INSERT INTO texts VALUES (1, '7'), (2, '8');
      INSERT INTO lists SELECT 64 * a.id + b.id, CONCAT_WS(',', 8, a.id + 9, b.id + 9, REPEAT('x', 60000 * (a.id + b.id = 2))), '[8, null, "7"]'
        FROM nodes a, nodes b WHERE a.id < 30 AND b.id < 64;
      INSERT INTO lists VALUES (1, REPEAT('7,', 40000), NULL)""");
    DocumentModel model =
        shop.bind(
            "{table: lists, fields: {t: {many: texts, join: {items: code}, split: ',', value: id}, j: {many: texts, join: {codes: code}, value: id}}}");
    DocumentBatch batch = model.reader().range(shop.connection, KeyRange.ALL, 5000);
    assertThat(batch.documents())
        .hasSize(29 * 63)
        .allMatch(document -> document.source().toString().equals("{\"j\":[2,1],\"t\":[2]}"));
    assertThat(batch.refusals()).singleElement().asString().contains("over 65535 characters");
  }

  @Test
  void aKeyThatOrdersRowsCountsThoughNoDocumentShowsIt() throws SQLException {
    assertThat(
            shop.bind("{table: goods, id: '{tenant}_{code}', fields: [name]}")
                .watches()
                .get(0)
                .used()
                .get(0))
        .isTrue();
    shop.db.execute("CREATE TABLE pairs (goods INT NOT NULL, a INT NOT NULL, b INT NOT NULL)");
    String yaml = "{table: goods, fields: {p: {many: pairs, join: {id: goods}, fields: [a, b]}}}";
    String keyless = shop.bind(yaml).fingerprint();
    shop.db.execute("ALTER TABLE pairs ADD UNIQUE (goods, b, a)");
    assertThat(shop.bind(yaml).fingerprint()).isNotEqualTo(keyless);
  }

  @Test
  void onlyTheNameOfAColumnThatIsGoneMakesARenaming() throws SQLException {
    String yaml =
        "{table: goods, where: %s > 0, fields: {sum: {sql: low + high}, low: {one: nodes, join: {id: id}, value: id}, high: {one: nodes, join: {id: id}, value: up}}}";
    DocumentModel model = shop.bind(yaml.formatted("high"));
    assertThat(model.isRenamingOf(shop.bind(yaml.formatted("low")).definition())).isFalse();
    DocumentModel byNode = shop.bind(yaml.formatted("node"));
    assertThat(byNode.isRenamingOf(shop.bind(yaml.formatted("tenant")).definition())).isFalse();
    assertThat(
            byNode.isRenamingOf(
                DefinitionParser.parse("test", "", yaml.formatted("gone"))
                    .with(byNode.definition().namedJoins())))
        .isTrue();
  }

  @Test
  void onlyConditionsThatALiteralAnswersAsTheColumnDoesAreJudgedAlone() throws SQLException {
    shop.db.execute(
        "CREATE TABLE kinds (id INT PRIMARY KEY, raw ENUM('a') CHARACTER SET binary, kind ENUM('a', 'b'), name VARCHAR(9), twice INT AS (2 * id))");
    List<ColumnCondition> conditions =
        shop.bind(
                "{table: kinds, fields: [id], where: kind = 2 AND kind <> 'b' AND name <> BINARY 'X' AND name LIKE 'A%' AND twice > 1 AND raw = 'a'}")
            .watches()
            .get(0)
            .conditions();
    assertThat(conditions)
        .extracting(ColumnCondition::sql)
        .startsWith("(given.v <> 'b')", "(given.v LIKE 'A%')")
        .hasSizeLessThan(4);
    assertThat(conditions)
        .map(condition -> shop.db.strings(ColumnCondition.judging(List.of(condition), "a")).get(0))
        .containsOnly("1");
  }

  @Test
  void aPathPastTheLimitIsADeadLetterAndTheRootReachesAllBelowIt() throws SQLException {
    DocumentModel model =
        shop.bind(
            "{table: goods, fields: {path: {ancestors: nodes, join: {node: id}, parent: up, value: id}}}");
    DocumentBatch batch = model.reader().byIds(shop.connection, Shop.ids(List.of("1", "2")));
    assertThat(batch.documents())
        .singleElement()
        .satisfies(document -> assertThat(document.source().path("path")).hasSize(64));
    assertThat(batch.refusals())
        .singleElement()
        .asString()
        .contains("id=2", "field=path", "over 64 rows");
    assertThat(Shop.texts(model.fanOut().some(shop.connection, 2, List.of(List.of("1")), 9)))
        .containsExactlyInAnyOrder("1", "2");
    assertThat(first("path: {ancestors: words, join: {code: code}, parent: up, value: code}"))
        .isEqualTo(Shop.json("{\"path\": [\"top\", \"a_b\"]}"));
  }

  @Test
  void aNamedValueKeepsItsTypeAndItsZone() throws SQLException {
    assertThat(
            first(
                """
        t: {one: tags, join: {tags: code}, split: '|', where: flag = 1, fields: {day: {sql: DATE(seen)}}, hidden: true},
        flag: {sql: T.flag}, zip: {sql: t.zip, mapping: {type: keyword}}, seen: {sql: t.seen}, day: {sql: t.day}, hour: {sql: HOUR(t.seen)}"""))
        .isEqualTo(
            Shop.json(
                """
            {"flag": true, "zip": "00012", "seen": "2031-04-05T20:00:00Z", "day": "2031-04-06", "hour": 4}"""));
  }

  @Test
  void rowsWithoutAKeyAreOrderedByTheirValues() throws SQLException {
    assertThat(first("words: {many: bare, join: {id: goods}, value: word}").path("words"))
        .isEqualTo(Shop.json("[\"A\", \"a\", \"a\", \"b\"]"));
  }

  @Test
  void aPointThatLacksAValueIsNull() throws SQLException {
    DocumentModel model =
        shop.bind(
            "{table: goods, fields: {at: {mapping: {type: geo_point}, fields: {lat: , lon: {column: tenant}}}}}");
    assertThat(Shop.search().sources(shop.index(model)))
        .containsOnly(
            Map.entry("1", Shop.json("{\"at\": {\"lat\": 1.5, \"lon\": 7}}")),
            Map.entry("2", Shop.json("{\"at\": null}")));
  }

  @Test
  void theDefinitionsMappingsApplyUnlessAFieldHasItsOwn() throws SQLException {
    DocumentModel model =
        shop.bind(
            """
        table: goods
        mappings:
          properties: {all: {type: text}, lat: {type: boolean}, name: {type: keyword}, own: {properties: {alias: {type: alias, path: name}}}}
        fields: {lat: , name: {mapping: {type: text, copy_to: all}}, own: {fields: [id]}}""");
    assertThat(shop.document(model, "1").source().path("lat").isBoolean()).isTrue();
    assertThat(model.mappings().at("/properties/name/type").asString()).isEqualTo("text");
    String index = shop.index(model);
    assertThat(Shop.find(index, "{\"match\": {\"all\": \"x\"}}")).containsExactly("1");
    assertThat(Shop.find(index, "{\"match\": {\"own.alias\": \"y\"}}")).containsExactly("2");
  }

  @Test
  void onlyWhatAPlainFieldNamesIsUrgent() throws SQLException {
    String yaml =
        "{table: goods, fields: {n: {many: nodes, join: {id: id}, aggregate: SUM(up), %s}, twice: {sql: 2 * n, counter: %s}}}";
    assertThat(shop.bind(yaml.formatted("hidden: true", true)).watches().get(1).counters().get(1))
        .isTrue();
    assertThat(shop.bind(yaml.formatted("counter: true", false)).watches().get(1).counters().get(1))
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      id: note, fields: [id]; may be NULL
      id: code, fields: [id]; ADD UNIQUE (`code`)
      id: '{code}-{tenant}', fields: [id]; ambiguous
      id: '{tenant}{code}', fields: [id]; ambiguous
      id: {code}, fields: [id]; in quotes
      id: '{code', fields: [id]; encloses no column
      where: m > 1, fields: {m: {many: meta, join: {id: goods}, value: id}}; several rows
      where: goods.id > 1, fields: [id]; leave out the table's name
      where: cuont > 1, fields: {count: {many: meta, join: {id: goods}, aggregate: COUNT(*)}}; Did you mean 'count'?
      where: n > 1, fields: {n: {one: nodes, join: {id: id}, value: id}, N: {one: nodes, join: {id: id}, value: up}}; letter case
      fields: {m: {one: meta, join: {id: goods}, where: k = 'a', value: v}}; add an `order-by`
      fields: {m: {one: goods, join: {id: tenant}, where: code = 1, value: id}}; needs a unique key
      fields: {id: {hidden: true}}; Show at least one
      fields: {id: {split: ','}}; needs text
      fields: {p: {ancestors: nodes, join: {node: id}, value: id}}; Add `parent:
      fields: {p: {ancestors: nodes, join: {node: id}, parent: {id: up}, value: id}}; several parents
      fields: {t: {many: tags, through: {table: meta, join: {id: goods}}, join: {v: code}, split: ',', value: code}}; a field of its own
      fields: {b: {many: bare, join: {id: goods}, fields: {t: {one: tags, join: {word: code}, value: code}}}}; ADD PRIMARY KEY
      fields: [id], mappings: {_source: {enabled: false}}; sets itself
      fields: [id], aliases: {test: {}}; another name
      fields: [id], renamed: {old: newer}; has no column 'old'
      """)
  void whatCannotBeFollowedIsRefusedWithItsCure(String keys, String cure) {
    assertThatThrownBy(() -> shop.bind("{table: goods, " + keys + "}"))
        .isInstanceOf(InvalidDefinitionException.class)
        .hasMessageStartingWith("test.yml:1: ")
        .hasMessageContaining(cure);
  }
}
