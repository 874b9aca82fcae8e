package io.searchsync.ops.samples;

import static java.util.Objects.requireNonNull;

import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.servers.SqlSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A random definition, and the documents that plain SQL for each row says it must give. */
public final class RandomTree {
  /** What a join gives. */
  enum Form {
    FIRST,
    ARRAY,
    KEYED,
    AGGREGATE
  }

  /**
   * @param object what each row gives, or null for its {@code v}
   */
  record Branch(
      String name,
      String yaml,
      RandomJoin join,
      Form form,
      String aggregate,
      int limit,
      @Nullable Row object,
      boolean hidden) {
    /** How SQL names its one value. */
    String named() {
      return object == null ? name : name + ".v";
    }
  }

  /**
   * The fields of a row.
   *
   * @param filter the join that {@code where} names
   * @param computed the join that a field's SQL names
   * @param shaped whether it has an object of its own values
   */
  record Row(
      String table,
      List<Branch> branches,
      @Nullable Branch filter,
      @Nullable Branch computed,
      boolean shaped) {}

  /** A definition's {@code id}, and the same in SQL. */
  private static final List<List<String>> IDS =
      List.of(
          List.of("", "id"),
          List.of("id: u, ", "u"),
          List.of("id: '{u}-{id}', ", "CONCAT(u, '-', id)"));

  private final RandomTables tables;
  private final Random random;
  private final List<String> id;
  private final boolean routed;
  private final Row root;

  public RandomTree(RandomTables tables) {
    this.tables = tables;
    random = tables.random();
    id = tables.pick(IDS);
    routed = random.nextInt(3) == 0;
    root = row(tables.root(), 3, true);
  }

  public String yaml() {
    return "{table: %s, %s%swhere: \"id <> 3%s\", fields: %s}"
        .formatted(
            root.table(),
            id.get(0),
            routed ? "routing: b, settings: {number_of_shards: 2}, " : "",
            root.filter() == null ? "" : " AND " + passes(root.filter().named()),
            fields(root));
  }

  public Map<String, JsonNode> documents(SqlSession db) {
    var documents = new TreeMap<String, JsonNode>();
    for (Map<String, Object> row :
        db.rows(
            "SELECT id, CAST(%s AS CHAR) AS name FROM %s WHERE id <> 3"
                .formatted(id.get(1), root.table()))) {
      if (TreeOracle.passes(db, root, row)) {
        documents.put(
            (String) row.get("name"),
            RestClient.JSON.readTree(
                TreeOracle.object(db, root, requireNonNull(row.get("id"))).toString()));
      }
    }
    return documents;
  }

  private Row row(String table, int depth, boolean mayFilter) {
    var branches = new ArrayList<Branch>();
    for (int i = depth == 0 ? 0 : 1 + random.nextInt(2); i > 0; i--) {
      addBranches(branches, table, depth);
    }
    List<Branch> single =
        branches.stream()
            .filter(branch -> branch.form() == Form.FIRST || branch.form() == Form.AGGREGATE)
            .toList();
    return new Row(
        table,
        branches,
        single.isEmpty() || !mayFilter || random.nextBoolean() ? null : tables.pick(single),
        single.isEmpty() ? null : tables.pick(single),
        random.nextInt(4) == 0);
  }

  private void addBranches(List<Branch> branches, String parent, int depth) {
    String name = "n" + branches.size();
    switch (random.nextInt(10)) {
      case 0 ->
          branches.add(ofRows(name, RandomJoin.one(tables, parent, "one"), Form.FIRST, depth, 0));
      case 1 ->
          branches.add(
              ofRows(name, RandomJoin.several(tables, parent, "one", true), Form.FIRST, depth, 0));
      case 2 ->
          branches.add(
              ofRows(name, RandomJoin.one(tables, parent, "ancestors"), Form.ARRAY, depth, 0));
      case 3 ->
          branches.add(
              ofRows(
                  name,
                  RandomJoin.several(tables, parent, "many", random.nextBoolean()),
                  Form.KEYED,
                  depth,
                  0));
      case 4 ->
          RandomJoin.attributes(tables)
              .forEach(
                  join ->
                      branches.add(
                          new Branch(
                              "n" + branches.size(),
                              join.keys() + ", value: v",
                              join,
                              Form.FIRST,
                              "",
                              0,
                              null,
                              false)));
      case 5 -> {
        RandomJoin join = RandomJoin.keyless(tables);
        branches.add(
            new Branch(name, join.keys() + ", value: b", join, Form.ARRAY, "", 0, null, false));
      }
      case 6, 7 -> {
        RandomJoin join = RandomJoin.several(tables, parent, "many", false);
        String aggregate = tables.pick(List.of("COUNT(*)", "SUM(v)", "MAX(v)"));
        branches.add(
            new Branch(
                name,
                join.keys() + ", aggregate: " + aggregate,
                join,
                Form.AGGREGATE,
                aggregate,
                0,
                null,
                random.nextInt(3) == 0));
      }
      default ->
          branches.add(
              ofRows(
                  name,
                  RandomJoin.several(tables, parent, "many", random.nextBoolean()),
                  Form.ARRAY,
                  depth,
                  random.nextInt(3) == 0 ? 2 : 0));
    }
  }

  private Branch ofRows(String name, RandomJoin join, Form form, int depth, int limit) {
    Row object =
        random.nextInt(3) == 0
            ? null
            : row(join.table(), depth - 1, !join.keys().contains("where: v"));
    String yaml =
        join.keys()
            + (limit > 0 ? ", limit: " + limit : "")
            + (form == Form.KEYED ? ", key: code" : "")
            + (object == null ? ", value: v" : ", fields: " + fields(object))
            + (object == null || object.filter() == null
                ? ""
                : ", where: \"" + passes(object.filter().named()) + "\"");
    return new Branch(
        name, yaml, join, form, "", limit, object, form == Form.FIRST && random.nextInt(4) == 0);
  }

  static String passes(String value) {
    return "COALESCE(" + value + ", 1) NOT IN (0, 2, 5)";
  }

  private static String fields(Row row) {
    var fields = new StringJoiner(", ", "{", "}").add("id: , v: ");
    row.branches()
        .forEach(
            branch ->
                fields.add(
                    "%s: {%s%s}"
                        .formatted(
                            branch.name(),
                            branch.yaml(),
                            branch.hidden() ? ", hidden: true" : "")));
    if (row.computed() != null) {
      fields.add("computed: {sql: \"COALESCE(%s + 1, a)\"}".formatted(row.computed().named()));
    }
    if (row.shaped()) {
      fields.add("own: {fields: {b: , items: {column: list, split: ','}}}");
    }
    return fields.toString();
  }
}
