package io.searchsync.schema.document;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.RestClient;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Random definitions over random rows, judged by one plain JOIN for each row. */
class RandomTreesTest {
  private static final List<String> TABLES = List.of("x", "y", "z");
  private static final List<String> LINKS = List.of("id", "a", "b", "code");
  private static Shop shop;

  /** A node, as YAML and as the test's own SQL from a parent row p to rows c. */
  private record Branch(String name, String yaml, String sql, String kind, List<Branch> children) {}

  @BeforeAll
  static void open() throws SQLException {
    shop = new Shop();
    for (String table : TABLES) {
      shop.db.execute(
          "CREATE TABLE %s (id INT PRIMARY KEY, a INT, b BIGINT, code VARCHAR(4) COLLATE %s, v INT)"
              .formatted(table, table.equals("z") ? "utf8mb4_bin" : "utf8mb4_general_ci"));
    }
    shop.db.execute("CREATE TABLE link (a INT, b INT)");
  }

  @AfterAll
  static void close() throws SQLException {
    shop.close();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20})
  void documentsEqualJoinsAndEveryChangeFindsItsDocuments(long seed) throws SQLException {
    Random random = new Random(seed);
    shop.db.execute(
        "BEGIN; DELETE FROM link; INSERT INTO link VALUES "
            + IntStream.range(0, 9)
                .mapToObj(i -> "(" + number(random) + ", " + number(random) + ")")
                .collect(joining(", ")));
    for (String table : TABLES) {
      shop.db.execute(
          "DELETE FROM "
              + table
              + "; INSERT INTO "
              + table
              + " VALUES "
              + IntStream.rangeClosed(1, 6).mapToObj(id -> row(random, id)).collect(joining(", ")));
    }
    shop.db.execute("COMMIT");
    List<Branch> tree = branches(random, "x", 3);
    String yaml = "{table: x, where: id <> 3, fields: " + fields(tree) + "}";
    DocumentModel model = shop.bind(yaml);

    Map<String, JsonNode> before = shop.sources(model);

    assertThat(before).containsOnlyKeys("1", "2", "4", "5", "6");
    before.forEach(
        (id, source) ->
            assertThat(source).as(yaml).isEqualTo(Shop.json(expected("x", id, tree).toString())));
    for (int change = 0; change < 4; change++) {
      String table = pick(random, TABLES);
      int id = 1 + random.nextInt(7);
      List<Map<String, Object>> images =
          new ArrayList<>(shop.db.rows("SELECT * FROM " + table + " WHERE id = " + id));
      shop.db.execute(
          random.nextInt(4) == 0
              ? "DELETE FROM " + table + " WHERE id = " + id
              : "REPLACE INTO " + table + " VALUES " + row(random, id));
      images.addAll(shop.db.rows("SELECT * FROM " + table + " WHERE id = " + id));
      Map<String, JsonNode> patched = new HashMap<>(before);
      Set<String> stale = staleIds(model, table, images);
      patched.keySet().removeAll(stale);
      model
          .reader()
          .byIds(shop.connection, stale)
          .documents()
          .forEach(document -> patched.put(document.id(), Shop.json(document.source().toString())));
      before = shop.sources(model);
      assertThat(patched).as(yaml).isEqualTo(before);
    }
  }

  private static Set<String> staleIds(
      DocumentModel model, String table, List<Map<String, Object>> images) throws SQLException {
    Set<String> ids = new HashSet<>();
    for (Watch watch : model.watches()) {
      if (!watch.table().name().table().equals(table)) {
        continue;
      }
      List<List<String>> links =
          images.stream()
              .filter(
                  image ->
                      watch.link().stream().allMatch(column -> image.get(column.name()) != null))
              .map(
                  image ->
                      watch.link().stream()
                          .map(column -> image.get(column.name()).toString())
                          .toList())
              .toList();
      if (watch.direct()) {
        links.forEach(link -> ids.add(DocumentIds.of(link)));
        continue;
      }
      List<String> page = model.fanOut().ids(shop.connection, watch.number(), links, null, 2);
      while (!page.isEmpty()) {
        assertThat(page).doesNotHaveDuplicates();
        ids.addAll(page);
        page =
            model
                .fanOut()
                .ids(shop.connection, watch.number(), links, page.get(page.size() - 1), 2);
      }
    }
    return ids;
  }

  private static List<Branch> branches(Random random, String parent, int depth) {
    return IntStream.range(0, depth == 0 ? 0 : 1 + random.nextInt(2))
        .mapToObj(i -> branch(random, "n" + i, parent, depth))
        .toList();
  }

  private static Branch branch(Random random, String name, String parent, int depth) {
    String table = pick(random, TABLES);
    String kind =
        pick(random, List.of("one", "many", "many", "value", "COUNT(*)", "SUM(v)", "MAX(v)"));
    String mine = pick(random, LINKS);
    String theirs =
        kind.equals("one")
            ? "id"
            : mine.equals("code") ? "code" : pick(random, LINKS.subList(0, 3));
    StringJoiner yaml =
        new StringJoiner(", ", "{", "}").add((kind.equals("one") ? "one: " : "many: ") + table);
    String sql = " FROM " + parent + " p ";
    int style =
        kind.equals("one") || mine.equals("code") || mine.equals("b") ? 0 : random.nextInt(3);
    if (style == 1) {
      yaml.add("through: {table: link, join: {" + mine + ": a}}, join: {b: " + theirs + "}");
      sql += "JOIN link l ON l.a = p." + mine + " JOIN " + table + " c ON l.b = c." + theirs;
    } else {
      yaml.add("join: {" + mine + ": " + theirs + (style == 2 ? ", code: code}" : "}"));
      sql +=
          "JOIN "
              + table
              + " c ON p."
              + mine
              + " = c."
              + theirs
              + (style == 2 ? " AND p.code = c.code" : "");
    }
    sql += " WHERE p.id = ?";
    if (random.nextInt(3) == 0) {
      yaml.add("where: v > 2 OR v IS NULL");
      sql += " AND (c.v > 2 OR c.v IS NULL)";
    }
    if (kind.contains("(")) {
      return new Branch(
          name,
          yaml.add("aggregate: " + kind).toString(),
          "SELECT " + kind.replace("v", "c.v") + sql,
          "aggregate",
          List.of());
    }
    boolean ordered = !kind.equals("one") && random.nextBoolean();
    sql += ordered ? " ORDER BY c.v DESC, c.id" : " ORDER BY c.id";
    if (ordered) {
      yaml.add("order-by: v desc");
    }
    if (!kind.equals("one") && random.nextInt(3) == 0) {
      yaml.add("limit: 2");
      sql += " LIMIT 2";
    }
    List<Branch> children = kind.equals("value") ? List.of() : branches(random, table, depth - 1);
    yaml.add(kind.equals("value") ? "value: v" : "fields: " + fields(children));
    return new Branch(
        name, yaml.toString(), "SELECT c.id, c.v, '" + table + "' AS t" + sql, kind, children);
  }

  private static String fields(List<Branch> branches) {
    return branches.stream()
        .map(branch -> ", " + branch.name() + ": " + branch.yaml())
        .collect(joining("", "{id: , v: ", "}"));
  }

  private static ObjectNode expected(String table, Object id, List<Branch> branches) {
    ObjectNode object =
        RestClient.JSON.valueToTree(
            shop.db.rows("SELECT id, v FROM " + table + " WHERE id = ?", id).get(0));
    for (Branch branch : branches) {
      if (branch.kind().equals("aggregate")) {
        object.set(
            branch.name(), Shop.json(String.valueOf(shop.db.strings(branch.sql(), id).get(0))));
        continue;
      }
      ArrayNode rows = object.putArray(branch.name());
      for (Map<String, Object> row : shop.db.rows(branch.sql(), id)) {
        rows.add(
            branch.kind().equals("value")
                ? Shop.json(String.valueOf(row.get("v")))
                : expected((String) row.get("t"), row.get("id"), branch.children()));
      }
      if (branch.kind().equals("one")) {
        object.set(branch.name(), rows.get(0));
      }
    }
    return object;
  }

  private static String row(Random random, int id) {
    return "(%d, %s, %s, %s, %s)"
        .formatted(
            id,
            number(random),
            number(random),
            pick(random, List.of("'a'", "'A'", "'á'", "'a '", "'2'", "'02'", "NULL")),
            number(random));
  }

  private static String number(Random random) {
    return random.nextInt(8) == 0 ? "NULL" : String.valueOf(1 + random.nextInt(6));
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
