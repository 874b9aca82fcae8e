package io.searchsync.ops.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.ops.servers.MySqlVersion;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * A column type with its hardest values, in index order. Inserting them needs sql_mode
 * ALLOW_INVALID_DATES.
 */
public record SampleType(String sql, List<Value> values) {
  /** A value as SQL, as the text of a key and as JSON. */
  public record Value(String sql, String key, String json) {}

  /**
   * The types that can be a key or a join column.
   *
   * @param zone what DATETIME means: UTC or Asia/Shanghai
   */
  public static List<SampleType> keys(ZoneId zone) {
    String wide = "12345678901234567890.12345678901234567891";
    var types =
        new ArrayList<>(
            List.of(
                type(
                    "BIGINT UNSIGNED",
                    number("0"),
                    number("18446744073709551614"),
                    number("18446744073709551615")),
                type("BIGINT", number("-9223372036854775808"), number("9223372036854775807")),
                type("INT(8) UNSIGNED ZEROFILL", number("42"), number("4294967295")),
                type("MEDIUMINT", number("-8388608"), number("-1"), number("8388607")),
                type("SMALLINT UNSIGNED", number("32768"), number("65535")),
                type("DECIMAL(12,3)", number("-123456789.001"), number("-0.010"), number("0.000")),
                type("TINYINT(1)", number("-1"), number("7")),
                type("DECIMAL(10,2) ZEROFILL", number("0.05"), number("12.50")),
                type(
                    "DECIMAL(40,20)",
                    new Value("1.5", "1.50000000000000000000", "1.5"),
                    new Value(wide, wide, '"' + wide + '"')),
                type("DECIMAL(65,0)", number("-1"), number("9".repeat(65))),
                type("FLOAT", number("1.1"), new Value("16777216", "1.6777216E7", "16777216")),
                type("FLOAT(7,2)", number("-0.1"), number("99.99")),
                type(
                    "DOUBLE",
                    new Value("-0e0", "0.0", "0"),
                    number("0.30000000000000004"),
                    new Value("1e300", "1.0E300", "1e300")),
                type("BIT(1)", new Value("0", "0", "false"), new Value("1", "1", "true")),
                type("BIT(64)", number("5"), number("18446744073709551615")),
                type("BIT(10)", number("1"), number("770")),
                type("YEAR", number("0"), number("2155")),
                type(
                    "ENUM('2','1','it''s, a\\\\b','耳') COLLATE utf8mb4_bin",
                    text("2"),
                    text("1"),
                    text("it's, a\\b"),
                    text("耳")),
                type(
                    "SET('b','a','耳')",
                    quoted("b", "[\"b\"]"),
                    quoted("a", "[\"a\"]"),
                    quoted("b,a", "[\"b\",\"a\"]"),
                    quoted("a,耳", "[\"a\",\"耳\"]")),
                type("TIME", text("-838:59:59"), text("00:00:00")),
                type("TIME(3)", text("-01:02:03.004"), text("00:00:00.999")),
                type("TIME(6)", text("-100:00:00.000001"), text("23:59:59.999999")),
                type("TIME(1)", text("-00:00:00.5"), text("49:10:00.0"), text("838:59:59.0")),
                type(
                    "DATE",
                    quoted("0000-00-00", "null"),
                    text("0001-01-01"),
                    quoted("2031-02-30", "null"),
                    quoted("2031-04-00", "null"),
                    text("9999-12-31")),
                type(
                    "DATETIME(6)",
                    quoted("0000-00-00 00:00:00.000000", "null"),
                    dateTime(
                        zone, "0999-01-02 03:04:05.000006", "0999-01-02T03:04:22.000006+08:06"),
                    dateTime(
                        zone, "2031-04-05 06:07:08.123456", "2031-04-05T06:07:08.123456+08:00")),
                type(
                    "DATETIME", dateTime(zone, "2031-12-31 23:59:59", "2031-12-31T23:59:59+08:00")),
                type(
                    "TIMESTAMP(3)",
                    timestamp("1970-01-02 00:00:01.001"),
                    timestamp("2038-01-18 03:14:07.999")),
                type(
                    "TIMESTAMP(6)",
                    quoted("0000-00-00 00:00:00.000000", "null"),
                    timestamp("2031-04-05 06:07:08.123450")),
                type("VARCHAR(20) COLLATE utf8mb4_bin", text("a\0\n\"'\\?{x}%:"), text("耳机😀")),
                type(
                    "VARCHAR(20) CHARSET latin1 COLLATE latin1_bin",
                    text("€"),
                    text("\u0081"),
                    text("é")),
                type("VARCHAR(20) CHARSET gbk", text("a"), text("耳机")),
                type("CHAR(100)", new Value("'ab  '", "ab", "\"ab\""), text("耳机")),
                type("VARCHAR(300)", text("a b"), text("x".repeat(260))),
                type("CHAR(5) CHARSET utf16", new Value("'ab  '", "ab", "\"ab\""), text("c")),
                type(
                    "BINARY(16)",
                    new Value("X'00'", "00".repeat(16), "\"AAAAAAAAAAAAAAAAAAAAAA==\""),
                    new Value("X'FF27'", "ff27" + "00".repeat(14), "\"/ycAAAAAAAAAAAAAAAAAAA==\"")),
                type(
                    "VARBINARY(4)",
                    new Value("X'5C'", "5c", "\"XA==\""),
                    new Value("X'5C00'", "5c00", "\"XAA=\""))));
    if (MySqlVersion.selected().isMariaDb()) {
      types.add(
          type(
              "UUID",
              text("01234567-89ab-7def-8123-456789abcd00"),
              text("01234567-89ab-1def-8123-456789abcd00")));
      types.add(type("INET6", text("::ffff:1.2.3.4"), text("2001:db8:0:0:1::")));
      types.add(type("INET4", text("0.0.0.0"), text("1.2.3.0")));
    }
    return types;
  }

  public static List<SampleType> fieldsOnly() {
    boolean mariaDb = MySqlVersion.selected().isMariaDb();
    return List.of(
        type(
            "JSON",
            quoted("7", "7"),
            quoted("\"x\"", "\"x\""),
            quoted("[1, {\"a\": []}]", "[1, {\"a\": []}]"),
            quoted(
                "{\"a\": {}, \"b.c\": 1, \"b\": 2.5, \"\": null}",
                "{\"a\": {}, \"b.c\": 1, \"b\": 2.5, \"\": null}"),
            quoted("{}", "{}")),
        type(
            "LONGTEXT",
            new Value("REPEAT('x', 5000000)", "", '"' + "x".repeat(5_000_000) + '"'),
            new Value("''", "", "\"\"")),
        type("ENUM('😀','🙂') COLLATE utf8mb4_bin", text("🙂")),
        type("VARCHAR(12000)", text("耳".repeat(12_000))),
        // MySQL 8's text has the latitude first, and the others' the longitude.
        type(
            mariaDb ? "POINT REF_SYSTEM_ID=4326" : "POINT /*!80003 SRID 4326 */",
            new Value(
                "ST_GeomFromText('POINT(%s)', 4326)"
                    .formatted(
                        MySqlVersion.selected().isMySql8OrLater() ? "31.2 121.5" : "121.5 31.2"),
                "",
                "{\"type\": \"Point\", \"coordinates\": [121.5, 31.2]}")),
        type(
            "GEOMETRY",
            new Value(
                "ST_GeomFromText('LINESTRING(0 0, 500 1.5)')",
                "",
                "{\"type\": \"LineString\", \"coordinates\": [[0, 0], [500, 1.5]]}")));
  }

  private static SampleType type(String sql, Value... values) {
    return new SampleType(sql, List.of(values));
  }

  private static Value number(String digits) {
    return new Value(digits, digits, digits);
  }

  private static Value text(String text) {
    return new Value(
        "CONVERT(X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "' USING utf8mb4)",
        text,
        JsonNodeFactory.instance.stringNode(text).toString());
  }

  private static Value quoted(String key, String json) {
    return new Value("'" + key + "'", key, json);
  }

  private static Value dateTime(ZoneId zone, String key, String inShanghai) {
    return quoted(
        key, '"' + (zone.normalized().equals(ZoneOffset.UTC) ? inUtc(key) : inShanghai) + '"');
  }

  /** The same instant in a session of any zone. */
  private static Value timestamp(String key) {
    return new Value(
        "CONVERT_TZ('" + key + "', '+00:00', @@time_zone)", key, '"' + inUtc(key) + '"');
  }

  private static String inUtc(String key) {
    return key.replace(' ', 'T') + "Z";
  }

  @Override
  public String toString() {
    return sql;
  }
}
