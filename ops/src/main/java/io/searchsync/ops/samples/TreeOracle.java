package io.searchsync.ops.samples;

import static java.util.Objects.requireNonNull;

import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.samples.RandomTree.Branch;
import io.searchsync.ops.samples.RandomTree.Form;
import io.searchsync.ops.samples.RandomTree.Row;
import io.searchsync.ops.servers.SqlSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What a row of a {@link RandomTree} must give, found by plain SQL for each row. */
final class TreeOracle {
  private TreeOracle() {}

  static ObjectNode object(SqlSession db, Row row, Object id) {
    Map<String, Object> cells =
        db.rows("SELECT id, v, b, list FROM " + row.table() + " WHERE id = ?", id).get(0);
    ObjectNode object = RestClient.JSON.<ObjectNode>valueToTree(cells).retain("id", "v");
    row.branches().stream()
        .filter(branch -> !branch.hidden())
        .forEach(branch -> object.set(branch.name(), value(db, branch, id)));
    if (row.computed() != null) {
      object.set(
          "computed",
          number(
              db.strings(
                      "SELECT COALESCE(CAST(%s AS SIGNED) + 1, a) FROM %s WHERE id = ?"
                          .formatted(named(db, row.computed(), id), row.table()),
                      id)
                  .get(0)));
    }
    if (row.shaped()) {
      String list = (String) cells.get("list");
      object
          .putObject("own")
          .set("b", number(cells.get("b")))
          .set(
              "items",
              RestClient.JSON.valueToTree(
                  list == null
                      ? null
                      : Stream.of(list.split(", ?", -1)).filter(item -> !item.isEmpty()).toList()));
    }
    return object;
  }

  private static JsonNode value(SqlSession db, Branch branch, Object parent) {
    if (branch.form() == Form.AGGREGATE) {
      return number(
          db.strings(
                  "SELECT %s FROM (%s) joined".formatted(branch.aggregate(), branch.join().rows()),
                  parent)
              .get(0));
    }
    ArrayNode array = RestClient.JSON.createArrayNode();
    ObjectNode keyed = RestClient.JSON.createObjectNode();
    for (Map<String, Object> row : rows(db, branch, parent)) {
      JsonNode value =
          branch.object() == null
              ? number(row.get("v"))
              : object(db, branch.object(), requireNonNull(row.get("id")));
      array.add(value);
      if (row.get("code") instanceof String key) {
        keyed.putIfAbsent(key, value);
      }
    }
    return branch.form() == Form.KEYED
        ? keyed
        : branch.form() == Form.ARRAY ? array : array.isEmpty() ? number(null) : array.get(0);
  }

  private static List<Map<String, Object>> rows(SqlSession db, Branch branch, Object parent) {
    List<Map<String, Object>> rows =
        new ArrayList<>(passing(db, branch, branch.join().rows(), parent));
    String above = branch.join().parent();
    while (above != null && !rows.isEmpty()) {
      List<Map<String, Object>> next =
          passing(db, branch, above, requireNonNull(rows.get(0).get("id")));
      if (next.isEmpty() || rows.contains(next.get(0))) {
        break;
      }
      rows.add(0, next.get(0));
    }
    int limit = branch.form() == Form.FIRST ? 1 : branch.limit();
    return limit == 0 ? rows : rows.stream().limit(limit).toList();
  }

  private static List<Map<String, Object>> passing(
      SqlSession db, Branch branch, String query, Object parent) {
    return db.rows(query, parent).stream()
        .filter(row -> branch.object() == null || passes(db, branch.object(), row))
        .toList();
  }

  static boolean passes(SqlSession db, Row row, Map<String, Object> cells) {
    return row.filter() == null
        || db.number(
                "SELECT "
                    + RandomTree.passes(named(db, row.filter(), requireNonNull(cells.get("id")))))
            == 1;
  }

  /** The one value of a join, as an SQL literal. */
  private static String named(SqlSession db, Branch branch, Object parent) {
    return branch.form() == Form.AGGREGATE
        ? value(db, branch, parent).toString()
        : rows(db, branch, parent).stream()
            .map(row -> String.valueOf(row.get("v")))
            .findFirst()
            .orElse("NULL");
  }

  private static JsonNode number(@Nullable Object value) {
    return RestClient.JSON.readTree(String.valueOf(value));
  }
}
