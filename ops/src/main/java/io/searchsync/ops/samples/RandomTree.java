package io.searchsync.ops.samples;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.servers.SqlSession;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A random definition, and the documents that one plain JOIN for each row says it must give. */
public final class RandomTree {
  private static final List<String> LINKS = List.of("id", "a", "b", "code");

  /** A node, as YAML and as SQL from a parent row p to rows c. */
  private record Branch(String name, String yaml, String sql, String kind, List<Branch> children) {}

  private final RandomTables tables;
  private final Random random;
  private final List<Branch> tree;

  public RandomTree(RandomTables tables) {
    this.tables = tables;
    random = tables.random();
    tree = branches(tables.root(), 3);
  }

  public String yaml() {
    return "{table: " + tables.root() + ", where: id <> 3, fields: " + fields(tree) + "}";
  }

  public Map<String, JsonNode> documents(SqlSession db) {
    var documents = new TreeMap<String, JsonNode>();
    for (String id : db.strings("SELECT id FROM " + tables.root() + " WHERE id <> 3")) {
      documents.put(id, RestClient.JSON.readTree(expected(db, tables.root(), id, tree).toString()));
    }
    return documents;
  }

  private List<Branch> branches(String parent, int depth) {
    return IntStream.range(0, depth == 0 ? 0 : 1 + random.nextInt(2))
        .mapToObj(i -> branch("n" + i, parent, depth))
        .toList();
  }

  private Branch branch(String name, String parent, int depth) {
    String table = tables.table();
    String kind =
        tables.pick(List.of("one", "many", "many", "value", "COUNT(*)", "SUM(v)", "MAX(v)"));
    String mine = tables.pick(LINKS);
    String theirs =
        kind.equals("one") ? "id" : mine.equals("code") ? "code" : tables.pick(LINKS.subList(0, 3));
    StringJoiner yaml =
        new StringJoiner(", ", "{", "}").add((kind.equals("one") ? "one: " : "many: ") + table);
    String sql = " FROM " + parent + " p ";
    int style =
        kind.equals("one") || mine.equals("code") || mine.equals("b") ? 0 : random.nextInt(3);
    if (style == 1) {
      yaml.add(
          "through: {table: "
              + tables.link()
              + ", join: {"
              + mine
              + ": a}}, join: {b: "
              + theirs
              + "}");
      sql +=
          "JOIN "
              + tables.link()
              + " l ON l.a = p."
              + mine
              + " JOIN "
              + table
              + " c ON l.b = c."
              + theirs;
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
    List<Branch> children = kind.equals("value") ? List.of() : branches(table, depth - 1);
    yaml.add(kind.equals("value") ? "value: v" : "fields: " + fields(children));
    return new Branch(
        name, yaml.toString(), "SELECT c.id, c.v, '" + table + "' AS t" + sql, kind, children);
  }

  private static String fields(List<Branch> branches) {
    return branches.stream()
        .map(branch -> ", " + branch.name() + ": " + branch.yaml())
        .collect(joining("", "{id: , v: ", "}"));
  }

  private static ObjectNode expected(
      SqlSession db, String table, Object id, List<Branch> branches) {
    ObjectNode object =
        RestClient.JSON.valueToTree(
            db.rows("SELECT id, v FROM " + table + " WHERE id = ?", id).get(0));
    for (Branch branch : branches) {
      if (branch.kind().equals("aggregate")) {
        object.set(
            branch.name(),
            RestClient.JSON.readTree(String.valueOf(db.strings(branch.sql(), id).get(0))));
        continue;
      }
      ArrayNode rows = object.putArray(branch.name());
      for (Map<String, Object> row : db.rows(branch.sql(), id)) {
        rows.add(
            branch.kind().equals("value")
                ? RestClient.JSON.readTree(String.valueOf(row.get("v")))
                : expected(
                    db,
                    (String) requireNonNull(row.get("t")),
                    requireNonNull(row.get("id")),
                    branch.children()));
      }
      if (branch.kind().equals("one")) {
        object.set(branch.name(), rows.get(0));
      }
    }
    return object;
  }
}
