package io.searchsync.schema.document;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.samples.SampleType;
import io.searchsync.ops.samples.SampleType.Value;
import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.ops.servers.SearchVersion;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.key.RowKey;
import io.searchsync.schema.model.HiddenFields;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Every type as a field, as the primary key and as a join column. */
class ValuesTest {
  private static final boolean MARIADB = MySqlVersion.selected().isMariaDb();
  private static Shop shop;

  @BeforeAll
  static void open() throws SQLException {
    shop = new Shop();
  }

  @AfterAll
  static void close() throws SQLException {
    shop.close();
  }

  static List<SampleType> types() {
    return SampleType.keys(Shop.OPTIONS.zone());
  }

  /** Compares numbers by value, as 1.50 is 1.5. */
  private static void assertSame(JsonNode actual, JsonNode expected) {
    Comparator<JsonNode> byValue =
        (a, b) ->
            a.isNumber() && b.isNumber()
                ? a.decimalValue().compareTo(b.decimalValue())
                : a.equals(b) ? 0 : 1;
    assertThat(expected.equals(byValue, actual))
        .as("%.2000s should be %.2000s", actual, expected)
        .isTrue();
  }

  @ParameterizedTest
  @MethodSource("types")
  void typeWorksAsFieldKeyAndJoinColumn(SampleType type) throws SQLException {
    shop.db.execute(
        """
        DROP TABLE IF EXISTS a, b;
        CREATE TABLE a (k %1$s NOT NULL PRIMARY KEY);
        CREATE TABLE b (n INT, k %1$s NOT NULL, PRIMARY KEY (k, n))"""
            .formatted(type.sql()));
    for (Value value : type.values()) {
      shop.db.execute(
          "INSERT INTO a VALUES (%1$s); INSERT INTO b VALUES (1, %1$s), (2, %1$s)"
              .formatted(value.sql()));
    }
    DocumentModel model =
        shop.bind(
            """
        table: a
        routing: k
        fields:
          k:
          all: {many: b, join: {k: k}, value: n}
          last: {many: b, join: {k: k}, value: k, order-by: n DESC, limit: 1}
          count: {many: b, join: {k: k}, aggregate: COUNT(*)}
        """);
    DocumentModel composite =
        shop.bind("{table: b, fields: {a: {one: a, join: {k: k}, value: k}}}");

    List<String> keys = type.values().stream().map(Value::key).toList();
    List<String> pairs =
        keys.stream()
            .flatMap(
                key ->
                    Stream.of("1", "2")
                        .map(n -> key.replace("%", "%25").replace(":", "%3A") + ":" + n))
            .toList();
    assertThat(shop.documents(model, 1))
        .extracting(document -> document.id().text())
        .isEqualTo(keys);
    assertThat(shop.documents(composite, 1))
        .extracting(document -> document.id().text())
        .isEqualTo(pairs);
    assertThat(model.reader().byIds(shop.connection, Shop.ids(keys)).documents())
        .extracting(document -> document.placement().routing())
        .containsExactlyInAnyOrderElementsOf(keys);
    assertThat(composite.reader().byIds(shop.connection, Shop.ids(pairs)).documents())
        .hasSameSizeAs(pairs);
    assertThat(
            model
                .reader()
                .byIds(
                    shop.connection,
                    Shop.ids(List.of("nonsense", "😈", "' OR 1=1 -- ", "2031-13-45", "")))
                .documents())
        .isEmpty();
    for (int i = 0; i < keys.size(); i++) {
      Value value = type.values().get(i);
      assertSame(
          shop.document(model, value.key()).source(),
          Shop.json(
              "{\"k\": %1$s, \"all\": [1, 2], \"last\": [%1$s], \"count\": 2}"
                  .formatted(value.json())));
      assertSame(
          shop.document(composite, pairs.get(2 * i)).source().get("a"), Shop.json(value.json()));
      assertThat(
              Shop.texts(
                  model.fanOut().page(shop.connection, 1, List.of(List.of(value.key())), null, 9)))
          .containsExactly(value.key());
      assertThat(
              Shop.texts(
                  composite
                      .fanOut()
                      .page(shop.connection, 1, List.of(List.of(value.key())), null, 9)))
          .isEqualTo(pairs.subList(2 * i, 2 * i + 2));
      assertThat(
              Shop.texts(
                  model
                      .reader()
                      .rows(shop.connection, new KeyRange(null, new RowKey(value.key())), null, 9)))
          .isEqualTo(keys.subList(0, i + 1));
    }
    if (model.root().primaryKey().get(0).kind() == ColumnKind.ENUM) {
      assertThat(model.root().primaryKey().get(0).labels()).isEqualTo(keys);
    }
  }

  @Test
  void searchServerKeepsEveryValueOfEveryType() throws SQLException {
    List<SampleType> types = new ArrayList<>(types());
    types.addAll(SampleType.fieldsOnly());
    List<Integer> columns = IntStream.range(0, types.size()).boxed().toList();
    shop.db.execute(
        "CREATE TABLE wide (id INT PRIMARY KEY, "
            + columns.stream()
                .map(i -> "c" + i + " " + types.get(i).sql() + " NULL")
                .collect(joining(", "))
            + ")");
    Map<String, JsonNode> expected = new HashMap<>();
    for (int row = 0; row < 6; row++) {
      StringJoiner values = new StringJoiner(", ", "INSERT INTO wide VALUES (" + row + ", ", ")");
      ObjectNode source = JsonNodeFactory.instance.objectNode();
      for (int i : columns) {
        Value value =
            row < types.get(i).values().size()
                ? types.get(i).values().get(row)
                : new Value("NULL", "", "null");
        values.add(value.sql());
        source.set("c" + i, Shop.json(value.json()));
      }
      shop.db.execute(values.toString());
      expected.put(String.valueOf(row), source);
    }
    DocumentModel model =
        shop.bind(
            "{table: wide, fields: ["
                + columns.stream().map(i -> "c" + i).collect(joining(", "))
                + "]}");

    String index = shop.index(model);

    Map<String, JsonNode> stored = Shop.search().sources(index);
    assertThat(stored).containsOnlyKeys(expected.keySet());
    expected.forEach(
        (id, source) -> {
          assertThat(stored.get(id).propertyNames())
              .containsExactlyInAnyOrderElementsOf(source.propertyNames());
          source.forEachEntry((name, value) -> assertSame(stored.get(id).get(name), value));
        });
    assertThat(Shop.find(index, "{\"term\": {\"c0.keyword\": \"18446744073709551615\"}}"))
        .containsExactly("2");
    // Only MySQL 8's columns have a fixed SRID, and Elasticsearch 7 cannot index GeoJSON points.
    if (MySqlVersion.selected().isMySql8OrLater()
        && SearchVersion.selected() != SearchVersion.ELASTICSEARCH_7_17) {
      assertThat(
              Shop.find(
                  index,
                  "{\"geo_distance\": {\"distance\": \"1km\", \"c%d\": {\"lat\": 31.2, \"lon\": 121.5}}}"
                      .formatted(types.size() - 2)))
          .containsExactly("0");
    }
    assertThat(Shop.find(index, "{\"range\": {\"%s\": {\"gte\": 4}}}".formatted(HiddenFields.SLOT)))
        .containsExactlyInAnyOrder("4", "5");
  }

  @Test
  void oddColumnsAndNamesAreNeitherShiftedNorLost() throws SQLException {
    shop.db.execute(
        """
        CREATE TABLE `odd.table` (`order` INT PRIMARY KEY, hidden INT /*!80023 INVISIBLE */ /*M! INVISIBLE */, `a.b` INT, `two words` INT, `on` INT, `no` INT,
          `null` INT, `q?``{d}` INT, base INT, twice INT AS (base * 2) VIRTUAL, unused INT /*!80013 , UNIQUE KEY ((`on` + 1)) */);
        INSERT INTO `odd.table` (`order`, hidden, `a.b`, `two words`, `on`, `no`, `null`, `q?``{d}`, base) VALUES (1, 2, 3, 4, 5, 6, 7, 8, 9)""");
    DocumentModel model =
        shop.bind(
            "table: '`odd.table`'\nfields: [ORDER, hidden, a.b, two words, on, no, null, 'q?`{d}', twice]");

    assertThat(Shop.search().sources(shop.index(model)).get("1"))
        .isEqualTo(
            Shop.json(
                """
        {"ORDER": 1, "hidden": 2, "a.b": 3, "two words": 4, "on": 5, "no": 6, "null": 7, "q?`{d}": 8, "twice": 18}"""));
    assertThat(model.watches().get(0).used().stream())
        .containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
  }

  @Test
  void expressionsKeepMySqlsMeaning() throws SQLException {
    shop.db.execute(
        """
        CREATE TABLE e (id INT PRIMARY KEY, n INT, day DATE, at TIMESTAMP, s VARCHAR(20), j JSON, f FLOAT, d DECIMAL(6,2), end INT, b BIT(1));
        INSERT INTO e VALUES (1, 7, '2031-04-05', '2031-04-05 06:07:08', 'it''s', '{"a": {"颜色": "red"}, "l": [1, 2]}', 1.5, 2.50, 3, 1)""");
    Map<String, String> cases = new TreeMap<>();
    """
    n IN (1, 7) AND NOT n BETWEEN 1 AND 3 OR n IS NOT NULL XOR FALSE => 1
    n DIV 2 + n MOD 4 - -1 + MOD(n, 2) + (n & 1) + (n << 1) => 23
    n / 2 => 3.5
    f * 2 + d => 5.5
    n <=> NULL => 0
    (n > 1) IS TRUE => 1
    !n => 0
    b => true
    IF(n > 5 AND d < 3, "big", 'small') => "big"
    IF(n > 9, 1, IF(n > 8, 2, IF(n > 7, 3, IF(n > 6, IF(s LIKE 'i%', 4, 0), 5)))) => 4
    CASE WHEN n > 5 THEN end ELSE 0 END => 3
    CASE n WHEN 7 THEN 'a' END => "a"
    CONCAT(s, '\\\\', '\\'', '?{x}--#', '耳') => "it's\\\\'?{x}--#耳"
    s NOT LIKE 'x!%' ESCAPE '!' => 1
    s REGEXP '^it' && s RLIKE 's$' => 1
    s COLLATE utf8mb4_bin = 'IT''S' => 0
    BINARY s = 'x' => 0
    TRIM(LEADING 'i' FROM s) => "t's"
    SUBSTRING(s FROM 2 FOR 1) => "t"
    LEFT(REPLACE(s, 'i', 'a'), 2) => "at"
    CAST(d AS DECIMAL(5, 1)) => 2.5
    CAST(n AS CHAR) => "7"
    CAST(d AS SIGNED INTEGER) => 3
    CONVERT(n, UNSIGNED) => 7
    CONVERT(d, DECIMAL(5, 1)) => 2.5
    CONVERT(s USING latin1) => "it's"
    UNHEX('00ff') => "AP8="
    day + INTERVAL 1 DAY => "2031-04-06"
    DATE_ADD(at, INTERVAL n HOUR) => "2031-04-05T13:07:08Z"
    TIMESTAMP(day) => "2031-04-05T00:00:00+08:00"
    TIMESTAMPDIFF(DAY, DATE '2031-04-01', day) => 4
    EXTRACT(YEAR FROM day) + YEAR(day) => 4062
    TIME(at) => "14:07:08"
    j->>'$.a."颜色"' => "red"
    j->'$.l' => [1, 2]
    2 MEMBER OF (j->'$.l') => 1
    JSON_OBJECT('lat', f, 'lon', n) => {"lat": 1.5, "lon": 7}
    POINT(n, f) => {"type": "Point", "coordinates": [7, 1.5]}
    NULL => null
    """
        .lines()
        .filter(line -> !(MARIADB && (line.contains("j->") || line.startsWith("JSON_"))))
        .filter(
            line ->
                !(MySqlVersion.selected() == MySqlVersion.MYSQL_5_7 && line.contains("MEMBER OF")))
        .map(line -> line.split(" => ", -1))
        .forEach(parts -> cases.put(parts[0], parts[1]));
    List<String> expressions = List.copyOf(cases.keySet());
    DocumentModel model =
        shop.bind(
            "table: e\nfields:\n"
                + IntStream.range(0, cases.size())
                    .mapToObj(
                        i ->
                            "  f"
                                + i
                                + ": {sql: "
                                + JsonNodeFactory.instance.stringNode(expressions.get(i))
                                + "}\n")
                    .collect(joining()));

    JsonNode source = Shop.search().sources(shop.index(model)).get("1");

    for (int i = 0; i < cases.size(); i++) {
      assertSame(source.get("f" + i), Shop.json(cases.get(expressions.get(i))));
    }
  }
}
