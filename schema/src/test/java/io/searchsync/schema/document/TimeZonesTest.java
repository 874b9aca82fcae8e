package io.searchsync.schema.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.read.Document;
import io.searchsync.schema.read.ReadOptions;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Expressions run in the configured zone, on a server without zone tables. */
class TimeZonesTest {
  private static final DateTimeFormatter SQL =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
  private static Shop shop;

  @BeforeAll
  static void open() throws SQLException {
    shop = new Shop();
    shop.db.execute(
        """
        CREATE TABLE t (id INT PRIMARY KEY, ts TIMESTAMP NULL, other TIMESTAMP(3) NULL, dt DATETIME, n INT, s VARCHAR(30));
        INSERT INTO t VALUES
          (1, '2031-04-04 22:07:08', '2031-04-04 23:00:00.5', '2031-04-05 01:00:00', 1933106828, '2031-04-05 06:07:08+08:00'),
          (2, NULL, NULL, '2031-04-05 01:00:00', NULL, NULL),
          (3, '0000-00-00 00:00:00', NULL, '0000-00-00 00:00:00', 0, ''),
          (4, NULL, NULL, '9999-12-31 23:59:59', 1, '')""");
  }

  @AfterAll
  static void close() throws SQLException {
    shop.close();
  }

  /** MySQL needs no tables for a session on a fixed offset, so that can be the judge. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "DATE(ts)",
        "HOUR(COALESCE(ts, other)) + 1",
        "UNIX_TIMESTAMP(dt)",
        "UNIX_TIMESTAMP(other)",
        "UNIX_TIMESTAMP(DATE(ts))",
        "UNIX_TIMESTAMP(COALESCE(ts, dt))",
        "FROM_UNIXTIME(n, '%Y-%m-%d %H')",
        "DATE(FROM_UNIXTIME(n))",
        "CONCAT(ts, ' ', other)",
        "ts > dt",
        "ts IN (dt, '2031-04-05 06:07:08')",
        "dt IN (ts)",
        "ts BETWEEN '2031-04-05' AND other",
        "ts = '0000-00-00 00:00:00' OR YEAR(ts) = 0",
        "s IS NULL OR ts > 0",
        "s = '2031-04-05 06:07:08+08:00' AND ts IS NOT NULL",
        "CASE WHEN ts < dt THEN 'before' WHEN DAY(ts) = 5 THEN 'fifth' END",
        "TIMESTAMPDIFF(MINUTE, dt, ts)",
        "CAST(ts AS DATE)",
        "TIME(ts + INTERVAL 1 HOUR)",
        "HOUR(CONVERT_TZ(ts, '+08:00', '-3:30'))"
      })
  void expressionGivesWhatASessionInThatZoneGives(String sql) throws SQLException {
    shop.db.execute("SET time_zone = '+08:00'");
    List<String> expected =
        shop.db.strings("SELECT CONCAT(" + sql + ") FROM t WHERE id < 4 ORDER BY id");
    shop.db.execute("SET time_zone = '+00:00'");

    for (String zone : List.of("+08:00", "Asia/Shanghai")) {
      DocumentModel model =
          bind("{table: t, where: id < 4, fields: {v: {sql: \"CONCAT(" + sql + ")\"}}}", zone);
      assertThat(shop.sources(model).values())
          .extracting(source -> source.path("v").stringValue(null))
          .isEqualTo(expected);
    }
  }

  @Test
  void conditionsOrdersAndAggregatesRunInTheZone() throws SQLException {
    DocumentModel model =
        shop.bind(
            """
            table: t
            where: DATE(COALESCE(ts, dt)) = '2031-04-05' OR id = 4
            fields:
              changed: {sql: "COALESCE(ts, dt)"}
              paris: {sql: "CONCAT(CONVERT_TZ(ts, 'asia/shanghai', 'Europe/Paris'))"}
              latest: {many: t, join: {dt: dt}, aggregate: "MAX(COALESCE(ts, dt))"}
              order: {many: t, join: {dt: dt}, value: id, order-by: "COALESCE(ts, dt)", limit: 5}
            """);

    assertThat(shop.sources(model).values())
        .containsExactly(
            Shop.json(
                """
                {"changed": "2031-04-05T06:07:08+08:00", "paris": "2031-04-05 00:07:08", "latest": "2031-04-05T06:07:08+08:00", "order": [2, 1]}"""),
            Shop.json(
                """
                {"changed": "2031-04-05T01:00:00+08:00", "paris": null, "latest": "2031-04-05T06:07:08+08:00", "order": [2, 1]}"""),
            Shop.json(
                """
                {"changed": "9999-12-31T23:59:59+08:00", "paris": null, "latest": "9999-12-31T23:59:59+08:00", "order": [4]}"""));
    assertThat(
            Shop.texts(
                model
                    .reader()
                    .rows(
                        shop.connection,
                        new KeyRange(null, null),
                        model.filter("DAY(ts) = 5 AND ts = '2031-04-05 00:07:08+02:00'"),
                        9)))
        .containsExactly("1");
  }

  /** Random times around the zone's changes, where an hour is skipped or comes twice. */
  @ParameterizedTest
  @ValueSource(strings = {"Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "UTC"})
  void expressionsAgreeWithTheColumnsAcrossDaylightSaving(String name) throws SQLException {
    ZoneId zone = ZoneId.of(name);
    var random = new Random(name.hashCode());
    var rows = new StringJoiner(", ");
    for (int id = 0; id < 100; id++) {
      Instant some = Instant.ofEpochSecond(random.nextLong(400_000_000, 2_100_000_000));
      var change = zone.getRules().nextTransition(some);
      Instant at =
          (change == null ? some : change.getInstant()).plusSeconds(900L * random.nextInt(-6, 7));
      rows.add(
          "(%d, '%s', '%s')"
              .formatted(
                  id,
                  SQL.format(at.atOffset(ZoneOffset.UTC)),
                  SQL.format(at.atOffset(zone.getRules().getOffset(some)))));
    }
    shop.db.execute(
        "DROP TABLE IF EXISTS r; CREATE TABLE r (id INT PRIMARY KEY, ts TIMESTAMP NULL, dt DATETIME); INSERT INTO r VALUES "
            + rows);
    DocumentModel model =
        bind(
            """
            table: r
            fields:
              id:
              ts:
              dt:
              either: {sql: "IF(id % 2, ts, dt)"}
              clock: {sql: CONCAT(ts)}
              seconds: {sql: UNIX_TIMESTAMP(dt)}
              back: {sql: FROM_UNIXTIME(UNIX_TIMESTAMP(ts))}
            """,
            name);

    List<Document> documents = shop.documents(model, 100);

    assertThat(documents).hasSize(100);
    for (Document document : documents) {
      JsonNode source = document.source();
      Instant ts = instant(source, "ts");
      Instant dt = instant(source, "dt");
      assertThat(instant(source, "either")).isEqualTo(source.path("id").asInt() % 2 == 1 ? ts : dt);
      assertThat(source.path("clock").asString()).isEqualTo(SQL.format(ts.atZone(zone)));
      assertThat(source.path("seconds").asLong()).isEqualTo(dt.getEpochSecond());
      assertThat(instant(source, "back")).isEqualTo(ts);
    }
  }

  @Test
  void upgradeOwesAPassOnlyWhereTheZoneMatters() throws SQLException {
    String unchanged =
        """
        table: t
        where: ts IS NULL OR ts > 0 AND ts <= other
        fields:
          ts:
          day: {sql: DATE(dt)}
          seconds: {sql: UNIX_TIMESTAMP(ts)}
          either: {sql: "COALESCE(ts, other, FROM_UNIXTIME(n))"}
          last: {many: t, join: {n: n}, aggregate: MAX(ts)}
          all: {many: t, join: {n: n}, order-by: ts DESC, value: id}
        """;
    String changed = unchanged.replace("DATE(dt)", "DATE(ts) = DATE(dt)");
    String released = shop.bind(unchanged).fingerprint();

    assertThat(released).matches("\\p{XDigit}{16}");
    assertThat(bind(changed, "UTC").fingerprint()).matches("\\p{XDigit}{16}");
    assertThat(shop.bind(changed).fingerprint()).startsWith(released + "-");
    assertThat(List.of("IF(dt > 0, FROM_UNIXTIME(n), NULL)", "IF(ts IS NULL, NULL, TIMESTAMP(s))"))
        .allSatisfy(
            sql ->
                assertThat(shop.bind("{table: t, fields: {v: {sql: '" + sql + "'}}}").fingerprint())
                    .contains("-"));
    assertThat(shop.bind(changed).revisionsSince(released))
        .containsExactly("the field 'day' has SQL that runs in the time zone Asia/Shanghai");
  }

  @Test
  void modelKnowsWhetherItNeedsTheZone() throws SQLException {
    String yaml = "{table: t, where: ts IS NULL, fields: {v: {sql: '%s'}}}";

    assertThat(bind(yaml.formatted("DATE(ts)"), "UTC").dependsOnTimeZone()).isTrue();
    assertThat(bind(yaml.formatted("dt"), "UTC").dependsOnTimeZone()).isTrue();
    assertThat(bind(yaml.formatted("UNIX_TIMESTAMP(ts)"), "UTC").dependsOnTimeZone()).isFalse();
  }

  @Test
  void whatCannotRunInTheZoneIsRefused() {
    assertRefused("{sql: \"CONVERT_TZ(dt, 'SYSTEM', 'UTC')\"}", "'SYSTEM'");
    assertRefused("{sql: \"CONVERT_TZ(dt, 'UTC', s)\"}", "mysql_tzinfo_to_sql");
    assertRefused("{many: t, join: {ts: dt}, value: id}", "cannot be joined");
    assertRefused(
        "{sql: "
            + "FROM_UNIXTIME(1 + UNIX_TIMESTAMP(DATE(".repeat(4)
            + "ts"
            + ")))".repeat(4)
            + "}",
        "too often");
  }

  private static void assertRefused(String field, String words) {
    assertThatThrownBy(() -> shop.bind("{table: t, fields: {v: " + field + "}}"))
        .isInstanceOf(InvalidDefinitionException.class)
        .hasMessageContaining(words);
  }

  private static Instant instant(JsonNode source, String field) {
    return OffsetDateTime.parse(source.path(field).asString()).toInstant();
  }

  private static DocumentModel bind(String yaml, String zone) throws SQLException {
    return shop.bind(yaml, new ReadOptions(ZoneId.of(zone), 1 << 20, 1 << 20));
  }
}
