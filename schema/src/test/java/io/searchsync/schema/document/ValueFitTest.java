package io.searchsync.schema.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.schema.read.ReadOptions;
import io.searchsync.schema.read.Refusal;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Types against mappings, with MySQL's DATETIME in Shanghai, judged by what a search finds. */
class ValueFitTest {
  /** Column, value, field (whose column is $), the value in the document, and a query. */
  private static final String SENT =
      """
      DATETIME | '2031-04-05 06:07:08' | mapping: {type: date, format: "yyyy-MM-dd HH:mm:ss"}, time-zone: Asia/Shanghai | "2031-04-05 06:07:08" | at 2031-04-05T06:07:08Z
      DATETIME | '2031-04-05 06:07:08' | mapping: {format: "yyyy-MM-dd HH:mm:ss"}, time-zone: UTC | "2031-04-04 22:07:08" | at 2031-04-04T22:07:08Z
      TIMESTAMP | '2031-04-05 06:07:08' | mapping: {format: "yyyy/MM/dd HH:mm"}, time-zone: Asia/Shanghai | "2031/04/05 14:07" | at 2031-04-05T14:07:00Z
      DATETIME | '0999-04-05 06:07:08' | mapping: {format: yyyyMMddHHmmss}, time-zone: Asia/Shanghai | "09990405060708" | at 0999-04-05T06:07:08Z
      DATETIME | '2031-04-05 06:07:08' | mapping: {format: "yyyy-MM-dd HH:mm:ss||yyyy-MM-dd||epoch_millis"} | 1933106828000 | at 2031-04-04T22:07:08Z
      DATETIME | '2031-04-05 06:07:08' | mapping: {format: "epoch_second||epoch_millis"} | 1933106828 | at 2031-04-04T22:07:08Z
      DATETIME(6) | '2031-04-05 06:07:08.123456' | mapping: {format: epoch_second} | "1933106828.123" | at 2031-04-04T22:07:08.123Z
      DATETIME(6) | '2031-04-05 06:07:08.123456' | mapping: {type: date_nanos, format: epoch_millis} | "1933106828123.456" | at 2031-04-04T22:07:08.123456Z
      DATETIME(3) | '2031-04-05 06:07:08.123' | mapping: {format: "date_time_no_millis||basic_date_time"} | "20310405T060708.123+0800" | at 2031-04-04T22:07:08.123Z
      DATETIME | '2031-04-05 06:07:08' | mapping: {format: date_time} | "2031-04-05T06:07:08.000+08:00" | at 2031-04-04T22:07:08Z
      DATETIME | '2031-04-05 06:07:08' | mapping: {format: "yyyy-MM-dd'T'HH:mm:ss'Z'"} | "2031-04-04T22:07:08Z" | at 2031-04-04T22:07:08Z
      DATE | '2031-04-05' | mapping: {format: "yyyy-MM-dd HH:mm:ss"} | "2031-04-05 00:00:00" | at 2031-04-05T00:00:00Z
      DATE | '2031-04-05' | mapping: {format: "MM/dd/yyyy||dd/MM/yyyy"} | "04/05/2031" | at 2031-04-05T00:00:00Z
      DATE | '2031-04-05' | mapping: {format: strict_date_time} | "2031-04-05T00:00:00Z" | at 2031-04-05T00:00:00Z
      DATE | '2031-04-00' | mapping: {format: epoch_millis} | null | none
      YEAR | 0 | mapping: {type: date} | null | none
      BLOB | 'green tea' | mapping: {type: text} | "green tea" | {"match": {"$": "tea"}}
      VARBINARY(20) | '绿茶 "x"' | mapping: {type: keyword} | "绿茶 \\"x\\"" | is "绿茶 \\"x\\""
      BINARY(8) | 'tea' | mapping: {type: keyword} | "tea" | is "tea"
      BINARY(14) | '20310405060708' | mapping: {type: date, format: yyyyMMddHHmmss} | "20310405060708" | at 2031-04-05T06:07:08Z
      TEXT | '{"a":\\n 1, "b": 2}' | mapping: {type: object, properties: {a: {type: long}}} | {"a": 1, "b": 2} | {"term": {"$.a": 1}}
      LONGBLOB | '[{"a": 1}]' | mapping: {type: nested, properties: {a: {type: long}}} | [{"a": 1}] | {"nested": {"path": "$", "query": {"term": {"$.a": 1}}}}
      TEXT | '' | mapping: {type: object} | null | none
      TEXT | '{"gte": 1, "lte": 5}' | mapping: {type: integer_range} | {"gte": 1, "lte": 5} | is 3
      INT(5) ZEROFILL | 1067 | mapping: {type: keyword} | "01067" | is "01067"
      DECIMAL(5,2) ZEROFILL | 1.5 | mapping: {type: keyword} | "001.50" | is "001.50"
      """;

  /** As {@link #SENT}, for what the first release sent rightly, and for what it could not send. */
  private static final String UNREVISED =
      """
      DATETIME | '2031-04-05 06:07:08' | mapping: {format: "yyyy-MM-dd HH:mm:ss||epoch_millis||strict_date_optional_time"} | "2031-04-05T06:07:08+08:00" | at 2031-04-04T22:07:08Z
      DATETIME | '2031-04-05 06:07:08' | mapping: {format: "yyyy-MM-dd'T'HH:mm:ss[.SSS]XXX"} | "2031-04-05T06:07:08+08:00" | at 2031-04-04T22:07:08Z
      TIMESTAMP(6) | '2031-04-05 06:07:08.123456' | mapping: {type: date_nanos} | "2031-04-05T06:07:08.123456Z" | at 2031-04-05T06:07:08.123456Z
      DATE | '2031-04-05' | mapping: {format: yyyy-MM-dd} | "2031-04-05" | at 2031-04-05T00:00:00Z
      DATE | '2031-04-05' | mapping: {type: keyword} | "2031-04-05" | is "2031-04-05"
      INT | 1700000000 | mapping: {type: date, format: epoch_second} | 1700000000 | at 2023-11-14T22:13:20Z
      INT | 20310405 | mapping: {type: date, format: yyyyMMdd} | 20310405 | at 2031-04-05T00:00:00Z
      BIGINT | 1700000000000 | mapping: {type: date} | 1700000000000 | at 2023-11-14T22:13:20Z
      INT | 1700000000 | sql: $ * 1000, mapping: {type: date} | 1700000000000 | at 2023-11-14T22:13:20Z
      YEAR | 2031 | mapping: {type: short} | 2031 | is 2031
      VARCHAR(9) | '42' | mapping: {type: integer} | "42" | is 42
      VARCHAR(9) | 'true' | mapping: {type: boolean} | "true" | is true
      VARCHAR(20) | '10.0.0.1' | mapping: {type: ip} | "10.0.0.1" | is "10.0.0.0/8"
      TEXT | 'no JSON' | mapping: {type: object, enabled: false} | "no JSON" | none
      INT(5) ZEROFILL | 1067 | mapping: {type: integer} | 1067 | is 1067
      DECIMAL(8,2) | 19.99 | sql: $ * 100, mapping: {type: long} | 1999 | is 1999
      DECIMAL(8,2) | 19.99 | mapping: {type: integer, coerce: true} | 19.99 | is 19
      BIGINT UNSIGNED | 18446744073709551615 | mapping: {type: keyword} | 18446744073709551615 | is "18446744073709551615"
      BIT(3) | 5 | mapping: {type: byte} | 5 | is 5
      TINYINT | 2 | mapping: {type: boolean} | true | is true
      ENUM('7','3') | '3' | mapping: {type: integer} | "3" | is 3
      SET('7','3') | '7,3' | mapping: {type: integer} | ["7", "3"] | is 3
      JSON | '["a", "b"]' | mapping: {type: keyword} | ["a", "b"] | is "b"
      JSON | '{"a": "green tea"}' | mapping: {type: text} | "{\\"a\\": \\"green tea\\"}" | {"match": {"$": "tea"}}
      BLOB | 'tea' | mapping: {type: binary, doc_values: true} | "dGVh" | {"exists": {"field": "$"}}
      """;

  /** Column, field, and words of the cure. */
  private static final String REFUSED =
      """
      DATETIME | mapping: {format: "yyyy-MM-dd HH:mm:ss"} | `time-zone: Asia/Shanghai`
      TIMESTAMP | mapping: {format: "date_hour_minute_second||yyyy-MM-dd"} | `time-zone: UTC`
      DATETIME | mapping: {format: "yyyy-MM-dd hh:mm:ss"}, time-zone: UTC | HH, not hh
      DATE | mapping: {format: YYYY-MM-dd} | not YYYY
      DATE | mapping: {format: yyyy-mm-dd} | Write MM
      VARCHAR(9) | mapping: {type: date, format: dd.MM.yy} | no century
      DATE | mapping: {format: basic_week_date} | ||strict_date_optional_time
      INT | time-zone: UTC | Remove it
      INT | mapping: {fields: {day: {type: date}}} | format: epoch_second
      INT | mapping: {type: date} | format: epoch_second
      INT UNSIGNED | mapping: {type: date_nanos, format: "yyyy-MM-dd||epoch_millis"} | January 1970
      INT | sql: "COALESCE($, 0)", mapping: {type: date} | January 1970
      DATETIME | sql: UNIX_TIMESTAMP($), mapping: {type: date} | January 1970
      BIGINT | mapping: {type: date, format: yyyy-MM-dd} | epoch_millis
      YEAR | mapping: {type: date, format: epoch_millis} | Remove `format`
      TIME | mapping: {type: date} | HH:mm:ss
      TIME | mapping: {type: long} | TIME_TO_SEC
      DATETIME | mapping: {type: long} | UNIX_TIMESTAMP
      DECIMAL(8,2) | mapping: {type: integer} | ROUND
      DOUBLE | mapping: {type: long} | ROUND
      INT UNSIGNED | mapping: {type: ip} | INET_NTOA
      INT | mapping: {type: object} | as a number
      CHAR(1) | mapping: {type: boolean} | = 'Y'
      ENUM('Y','N') | mapping: {type: boolean} | = 'Y'
      ENUM('S','M') | mapping: {type: byte} | keyword
      POINT | mapping: {type: keyword} | ST_AsText
      POLYGON | mapping: {type: geo_point} | geo_shape
      """;

  /** Column, a value that fits, one that does not, the mapping, and words of the dead letter. */
  private static final String DEAD =
      """
      BLOB | 'tea' | X'FFD8' | {type: text} | not UTF-8
      VARBINARY(9) | 'tea' | X'EDA080' | {type: keyword} | not UTF-8
      TEXT | '{}' | '{"a": ' | {type: object} | not JSON
      TEXT | '[]' | '{}, "_sync_slot": 1' | {type: nested} | not JSON
      TEXT | ' ' | '{} {}' | {type: object} | not JSON
      VARCHAR(9) | '19.00' | '19.99' | {type: integer} | fraction
      JSON | '[1, 2.0]' | '[1, 2.5]' | {type: long} | fraction
      """;

  private static Shop shop;

  @BeforeAll
  static void open() throws SQLException {
    shop = new Shop();
  }

  @AfterAll
  static void close() throws SQLException {
    shop.close();
  }

  @Test
  void searchesFindWhatMySqlHolds() throws SQLException {
    List<String[]> cases = rows(SENT + UNREVISED);
    create("sent", cases);
    var values = new StringJoiner(", ", "INSERT INTO sent VALUES (1, ", ")");
    var fields = new StringJoiner(", ", "{table: sent, fields: {", "}}");
    for (int i = 0; i < cases.size(); i++) {
      values.add(cases.get(i)[1]);
      fields.add(field(i, cases.get(i)[2]));
    }
    shop.db.execute(values + "; INSERT INTO sent (id) VALUES (2)");

    String index = shop.index(shop.bind(fields.toString()));

    JsonNode source = Shop.search().sources(index).get("1");
    var softly = new SoftAssertions();
    for (int i = 0; i < cases.size(); i++) {
      String[] one = cases.get(i);
      String line = String.join(" | ", one);
      JsonNode expected = Shop.json(one[3]);
      JsonNode actual = source.get("c" + i);
      softly
          .assertThat(actual.isNumber() ? actual.decimalValue().stripTrailingZeros() : actual)
          .as(line)
          .isEqualTo(expected.isNumber() ? expected.decimalValue().stripTrailingZeros() : expected);
      softly
          .assertThat(Shop.find(index, query(one[4]).replace("$", "c" + i)))
          .as(line)
          .isEqualTo(one[4].equals("none") ? List.of() : List.of("1"));
      softly
          .assertThat(
              shop.bind("{table: sent, fields: {" + field(i, one[2]) + "}}")
                  .fingerprint()
                  .contains("-"))
          .as("an upgrade owes a pass for %s", line)
          .isEqualTo(i < rows(SENT).size());
    }
    softly.assertAll();
  }

  @Test
  void pairThatWouldBeMisreadIsRefusedWithItsCure() {
    List<String[]> cases = rows(REFUSED);
    create("refused", cases);
    for (int i = 0; i < cases.size(); i++) {
      String yaml = "table: refused\nfields:\n  " + field(i, cases.get(i)[1]);
      assertThatThrownBy(() -> shop.bind(yaml), yaml)
          .isInstanceOf(InvalidDefinitionException.class)
          .hasMessageContainingAll("test.yml:3", "'c" + i + "'", cases.get(i)[2]);
    }
  }

  @Test
  void valueThatWouldBeMisreadIsADeadLetterOfItsDocumentAlone() throws SQLException {
    for (String[] one : rows(DEAD)) {
      shop.db.execute(
          "DROP TABLE IF EXISTS d; CREATE TABLE d (id INT PRIMARY KEY, v %s); INSERT INTO d VALUES (1, %s), (2, %s)"
              .formatted(one[0], one[2], one[1]));
      String field = "v: {mapping: " + one[3] + "}";
      for (String path : List.of("v", "all.v")) {
        String fields =
            path.equals("v") ? field : "all: {many: d, join: {id: id}, fields: {" + field + "}}";
        DocumentBatch batch =
            shop.bind("{table: d, fields: {" + fields + "}}")
                .reader()
                .range(shop.connection, new KeyRange(null, null), 9);

        assertThat(batch.documents())
            .as(one[2])
            .extracting(document -> document.id().text())
            .containsExactly("2");
        assertThat(batch.refusals()).extracting(Refusal::field).containsExactly(path);
        assertThat(batch.refusals().get(0).cause()).contains(one[4]);
      }
    }
  }

  @Test
  void formatWithoutAnOffsetNeedsNoZoneOnUtc() throws SQLException {
    shop.db.execute(
        "CREATE TABLE u (id INT PRIMARY KEY, at DATETIME); INSERT INTO u VALUES (1, '2031-04-05 06:07:08')");
    DocumentModel model =
        shop.bind(
            "{table: u, fields: {at: {mapping: {type: date, format: 'yyyy-MM-dd HH:mm:ss'}}}}",
            new ReadOptions(ZoneOffset.UTC, 1000, 1000));

    assertThat(shop.document(model, "1").source().path("at").asString())
        .isEqualTo("2031-04-05 06:07:08");
  }

  @Test
  void zonesNameIsUtcAndATimeAloneGoesAsItIs() throws SQLException {
    shop.db.execute(
        """
        CREATE TABLE w (id INT PRIMARY KEY, at DATETIME, opens TIME);
        INSERT INTO w VALUES (1, '2031-04-05 06:07:08', '09:00:00')""");
    DocumentModel model =
        shop.bind(
            """
            table: w
            fields:
              at: {mapping: {format: "dd MMM yyyy hh:mm:ss a z"}}
              opens: {mapping: {type: date, format: "HH:mm:ss"}}
            """);

    assertThat(shop.document(model, "1").source())
        .isEqualTo(Shop.json("{\"at\": \"04 Apr 2031 10:07:08 PM UTC\", \"opens\": \"09:00:00\"}"));
  }

  @Test
  void textJoinsAnIntegerOnlyIfItIsAWholeNumber() throws SQLException {
    shop.db.execute(
        """
        CREATE TABLE tags (id BIGINT PRIMARY KEY);
        CREATE TABLE posts (id INT PRIMARY KEY, tag_ids VARCHAR(30) CHARSET utf16);
        INSERT INTO tags VALUES (0), (1), (3), (9007199254740992), (9007199254740993);
        INSERT INTO posts VALUES (1, '1,3'), (2, '1'), (3, ' 03'), (4, ''), (5, 'tea'), (6, '1.5'), (7, '9007199254740993')""");
    DocumentModel posts =
        shop.bind("{table: posts, fields: {t: {many: tags, join: {tag_ids: id}, value: id}}}");
    DocumentModel tags =
        shop.bind("{table: tags, fields: {p: {many: posts, join: {id: tag_ids}, value: id}}}");

    assertThat(shop.sources(posts).values())
        .extracting(source -> source.path("t").toString())
        .containsExactly("[]", "[1]", "[3]", "[]", "[]", "[]", "[9007199254740993]");
    assertThat(shop.sources(tags).values())
        .extracting(source -> source.path("p").toString())
        .containsExactly("[]", "[2]", "[3]", "[]", "[7]");
    assertThat(stale(posts, "0", "1", "3")).containsExactly("2", "3");
    assertThat(stale(tags, "1,3", "", "tea", " 03", "9007199254740993"))
        .containsExactly("3", "9007199254740993");
    assertThat(posts.revisionsSince(posts.fingerprint().replaceFirst("-.*", "")))
        .containsExactly("the field 't' is joined only by text that is a whole number");
    assertThat(posts.revisionsSince(posts.fingerprint())).isEmpty();
  }

  private static List<String> stale(DocumentModel model, String... changed) throws SQLException {
    var links = new ArrayList<List<String>>();
    for (String value : changed) {
      links.add(List.of(value));
    }
    return Shop.texts(model.fanOut().page(shop.connection, 1, links, null, 99));
  }

  private static List<String[]> rows(String table) {
    return table.lines().map(line -> line.split(" \\| ", -1)).toList();
  }

  private static void create(String table, List<String[]> cases) {
    var columns = new StringJoiner(", ", "CREATE TABLE " + table + " (id INT PRIMARY KEY, ", ")");
    for (int i = 0; i < cases.size(); i++) {
      columns.add("c" + i + " " + cases.get(i)[0] + " NULL");
    }
    shop.db.execute(columns.toString());
  }

  private static String field(int column, String keys) {
    return ("$: {" + keys + "}").replace("$", "c" + column);
  }

  private static String query(String words) {
    if (words.startsWith("at ")) {
      return "{\"range\": {\"$\": {\"gte\": \"%1$s\", \"lte\": \"%1$s\", \"format\": \"strict_date_optional_time_nanos\"}}}"
          .formatted(words.substring(3));
    }
    if (words.startsWith("is ")) {
      return "{\"term\": {\"$\": " + words.substring(3) + "}}";
    }
    return words.equals("none") ? "{\"exists\": {\"field\": \"$\"}}" : words;
  }
}
