package io.searchsync.capture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.samples.SampleType;
import io.searchsync.ops.samples.SampleType.Value;
import io.searchsync.scenario.PrivateService;
import io.searchsync.scenario.Scenario;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * Every type as a field, in the primary key and as a join column. The server, the writing session
 * and the service's JVM are in three zones.
 */
@ParameterizedClass(name = "GTID {0}")
@ValueSource(booleans = {false, true})
class TypesIT {
  private static final int KEYS_TOGETHER = 12;
  private static final int ROWS = 5;

  @AutoClose private final Scenario shop;
  private final List<SampleType> keys;

  /** A row that holds one value in its type's column, and NULL in all others. */
  private record Holder(int id, int column, Value value) {}

  TypesIT(boolean gtid) {
    shop = gtid ? PrivateService.scenario() : new Scenario();
    keys = SampleType.keys(gtid ? PrivateService.ZONE : ZoneOffset.UTC);
    shop.sql(
        "SET time_zone = '-03:00', sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES', explicit_defaults_for_timestamp = ON");
  }

  /** A looked-up row leads to one document alone, so no other type's change can cover for it. */
  @Test
  void asFieldAndJoinColumn() {
    List<SampleType> types =
        Stream.concat(keys.stream(), SampleType.fieldsOnly().stream()).toList();
    var holders = new ArrayList<Holder>();
    for (int column = 0; column < types.size(); column++) {
      for (Value value : types.get(column).values()) {
        holders.add(new Holder(holders.size(), column, value));
      }
    }
    List<Holder> joining =
        holders.stream().filter(holder -> holder.column() < keys.size()).toList();
    String insertHolders = script(holders, "INSERT INTO $holders (id, c%2$d) VALUES (%1$d, %3$s)");
    String insertLookups = script(joining, "INSERT INTO $lookup%2$d VALUES (%3$s, 1)");
    // The key comes last, where a cell of a misjudged size would shift it.
    shop.sql(
        "CREATE TABLE $holders (%s, id INT PRIMARY KEY)"
            .formatted(
                list(types.size(), ", ", i -> "c" + i + " " + types.get(i).sql() + " NULL")));
    shop.sql(
        list(
            keys.size(),
            "; ",
            i ->
                "CREATE TABLE $lookup%d (k %s PRIMARY KEY, v INT)"
                    .formatted(i, keys.get(i).sql())));
    shop.sql(insertHolders + "; " + insertLookups);

    shop.define(
        "{table: $holders, fields: {%s, %s}}"
            .formatted(
                list(types.size(), ", ", "c%d: "::formatted),
                list(
                    keys.size(),
                    ", ",
                    "j%1$d: {one: $lookup%1$d, join: {c%1$d: k}, value: v}"::formatted)));
    shop.assertEquals(documents(holders, types.size(), Value::json, "1"));

    shop.sql(list(keys.size(), "; ", "UPDATE $lookup%d SET v = 2"::formatted));
    shop.assertEquals(documents(holders, types.size(), Value::json, "2"));
    shop.sql(list(keys.size(), "; ", "DELETE FROM $lookup%d"::formatted));
    shop.assertEquals(documents(holders, types.size(), Value::json, "null"));
    shop.sql(insertLookups);
    shop.assertEquals(documents(holders, types.size(), Value::json, "1"));

    shop.sql("UPDATE $holders SET " + list(types.size(), ", ", "c%d = NULL"::formatted));
    shop.assertEquals(documents(holders, types.size(), value -> "null", "null"));
    shop.sql(script(holders, "UPDATE $holders SET c%2$d = %3$s WHERE id = %1$d"));
    shop.assertEquals(documents(holders, types.size(), Value::json, "1"));
    shop.sql("DELETE FROM $holders");
    shop.assertEmpty();
    shop.sql(insertHolders);
    shop.assertEquals(documents(holders, types.size(), Value::json, "1"));
    shop.assertNoRepair();
  }

  /** Several types share a key, as one wrong part makes a wrong id. */
  @Test
  void inThePrimaryKey() {
    for (int from = 0; from < keys.size(); from += KEYS_TOGETHER) {
      try (Scenario part = shop.sibling()) {
        followKey(
            part, "$keyed" + from, keys.subList(from, Math.min(keys.size(), from + KEYS_TOGETHER)));
      }
    }
  }

  private void followKey(Scenario part, String table, List<SampleType> types) {
    String insert =
        list(
            ROWS,
            "; ",
            row ->
                "INSERT INTO %s VALUES (%d, %s, 1)"
                    .formatted(
                        table, row, list(types.size(), ", ", i -> value(types.get(i), row).sql())));
    shop.sql(
        "CREATE TABLE %s (n INT, %s, v INT, PRIMARY KEY (n, %s)); %s"
            .formatted(
                table,
                list(types.size(), ", ", i -> "c" + i + " " + types.get(i).sql()),
                list(types.size(), ", ", "c%d"::formatted),
                insert));

    part.define("{table: " + table + ", fields: [v]}");
    part.assertEquals(keyed(types, 0, 1));

    shop.sql("UPDATE " + table + " SET v = 2");
    part.assertEquals(keyed(types, 0, 2));
    shop.sql("UPDATE " + table + " SET n = n + 10");
    part.assertEquals(keyed(types, 10, 2));
    shop.sql("DELETE FROM " + table);
    part.assertEmpty();
    shop.sql(insert);
    part.assertEquals(keyed(types, 0, 1));
    assertThat(part.deadLetters()).isEmpty();
    part.assertNoRepair();
  }

  private static Map<String, JsonNode> keyed(List<SampleType> types, int first, int v) {
    return IntStream.range(0, ROWS)
        .boxed()
        .collect(
            Collectors.toMap(
                row ->
                    (first + row)
                        + ":"
                        + list(
                            types.size(),
                            ":",
                            i ->
                                value(types.get(i), row)
                                    .key()
                                    .replace("%", "%25")
                                    .replace(":", "%3A")),
                row -> RestClient.JSON.readTree("{\"v\": " + v + "}")));
  }

  private Map<String, JsonNode> documents(
      List<Holder> holders, int columns, Function<Value, String> json, String joined) {
    return holders.stream()
        .collect(
            Collectors.toMap(
                holder -> Integer.toString(holder.id()),
                holder ->
                    RestClient.JSON.readTree(
                        "{%s, %s}"
                            .formatted(
                                list(
                                    columns,
                                    ", ",
                                    i ->
                                        "\"c"
                                            + i
                                            + "\": "
                                            + (i == holder.column()
                                                ? json.apply(holder.value())
                                                : "null")),
                                list(
                                    keys.size(),
                                    ", ",
                                    i ->
                                        "\"j"
                                            + i
                                            + "\": "
                                            + (i == holder.column() ? joined : "null"))))));
  }

  private static Value value(SampleType type, int row) {
    return type.values().get(row % type.values().size());
  }

  /** One statement for each holder, formatted with its id, column and value. */
  private static String script(List<Holder> holders, String format) {
    return holders.stream()
        .map(holder -> format.formatted(holder.id(), holder.column(), holder.value().sql()))
        .collect(joining("; "));
  }

  private static String list(int count, String separator, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
  }
}
