package io.searchsync.ops.samples;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A random join, as YAML and as plain SQL for the rows of one parent.
 *
 * @param keys of the definition, without those that say what each row gives
 * @param rows a query for the {@code id}, {@code v} and {@code code} of each, given the parent's id
 * @param parent for ancestors, the same for a row's parent
 */
record RandomJoin(String table, String keys, String rows, @Nullable String parent) {
  private static final String ROWS = "SELECT c.id, c.v, c.code FROM ";
  private static final String CONDITION = "(c.v > 2 OR c.v IS NULL)";
  private static final List<String> NUMBERS = List.of("id", "a", "b");

  /** By a unique key. */
  static RandomJoin one(RandomTables tables, String parent, String kind) {
    String table = tables.table();
    String column = tables.pick(List.of("id", "a", "b", "code"));
    boolean where = tables.random().nextInt(3) == 0;
    BinaryOperator<String> from =
        (above, pointer) ->
            ROWS
                + "%s p JOIN %s c ON c.id = p.%s WHERE p.id = ?".formatted(above, table, pointer)
                + (where ? " AND " + CONDITION : "");
    String keys =
        "%s: %s, join: {%s: id}".formatted(kind, table, column)
            + (where ? ", where: v > 2 OR v IS NULL" : "");
    return kind.equals("one")
        ? new RandomJoin(table, keys, from.apply(parent, column), null)
        : new RandomJoin(
            table, keys + ", parent: a", from.apply(parent, column), from.apply(table, "a"));
  }

  /**
   * @param ordered whether it has an {@code order-by}
   */
  static RandomJoin several(RandomTables tables, String parent, String kind, boolean ordered) {
    Random random = tables.random();
    String table = tables.table();
    String mine = tables.pick(NUMBERS);
    String theirs = tables.pick(NUMBERS);
    var order = new ArrayList<String>();
    String listed = "";
    String keys;
    String joins;
    switch (random.nextInt(7)) {
      case 0 -> {
        keys =
            "through: {table: %s, join: {%s: a}}, join: {b: %s}"
                .formatted(tables.link(), mine, theirs);
        joins =
            "JOIN %s l ON l.a = p.%s JOIN %s c ON c.%s = l.b"
                .formatted(tables.link(), mine, table, theirs);
      }
      case 1 -> {
        keys =
            "through: [{table: %s, join: {%s: a}%s}, {table: %s, join: {b: a}, where: b <> 2%s}], join: {v: %s}"
                .formatted(
                    tables.link(),
                    mine,
                    ordered ? ", order-by: b DESC" : "",
                    tables.meta(),
                    ordered ? ", order-by: b" : "",
                    theirs);
        joins =
            "JOIN %s l ON l.a = p.%s JOIN %s m ON m.a = l.b AND m.b <> 2 JOIN %s c ON c.%s = m.v"
                .formatted(tables.link(), mine, tables.meta(), table, theirs);
        order.addAll(ordered ? List.of("l.b DESC", "m.b") : List.of());
      }
      case 2 -> {
        boolean json = random.nextBoolean();
        keys =
            json
                ? "join: {ids: %s}".formatted(theirs)
                : "join: {list: %s}, split: ','".formatted(theirs);
        listed =
            "FIND_IN_SET(c.%s, REPLACE(%s, ' ', ''))"
                .formatted(theirs, json ? "REPLACE(REPLACE(p.ids, '[', ''), ']', '')" : "p.list");
        joins = "JOIN %s c ON %s".formatted(table, listed);
      }
      case 3 -> {
        keys = "join: {code: code}";
        joins = "JOIN %s c ON c.code = p.code".formatted(table);
      }
      case 4 -> {
        keys = "join: {%s: %s, code: code}".formatted(mine, theirs);
        joins = "JOIN %s c ON c.%s = p.%s AND c.code = p.code".formatted(table, theirs, mine);
      }
      default -> {
        keys = "join: {%s: %s}".formatted(mine, theirs);
        joins = "JOIN %s c ON c.%s = p.%s".formatted(table, theirs, mine);
      }
    }
    boolean where = random.nextInt(3) == 0;
    Stream.of(ordered ? "c.v DESC" : "", listed, "c.id")
        .filter(term -> !term.isEmpty())
        .forEach(order::add);
    return new RandomJoin(
        table,
        "%s: %s, %s".formatted(kind, table, keys)
            + (where ? ", where: v > 2 OR v IS NULL" : "")
            + (ordered ? ", order-by: v desc" : ""),
        ROWS
            + parent
            + " p "
            + joins
            + " WHERE p.id = ?"
            + (where ? " AND " + CONDITION : "")
            + " ORDER BY "
            + String.join(", ", order),
        null);
  }

  /** Several that differ only in a constant. Two constants may be equal under a collation. */
  static List<RandomJoin> attributes(RandomTables tables) {
    boolean unique = tables.random().nextBoolean();
    String table = unique ? tables.meta() : tables.table();
    return Stream.generate(
            () ->
                unique
                    ? "b = " + tables.pick(List.of(1, 2, 3))
                    : "code = " + tables.pick(List.of("'a'", "'A'", "'2'", "'02'")))
        .limit(3)
        .map(
            constant ->
                new RandomJoin(
                    table,
                    "one: %s, join: {id: a}, where: \"%s\"%s"
                        .formatted(table, constant, unique ? "" : ", order-by: id DESC"),
                    "SELECT c.v FROM %s c WHERE c.a = ? AND c.%s%s"
                        .formatted(table, constant, unique ? "" : " ORDER BY c.id DESC"),
                    null))
        .toList();
  }

  /** Of a table without any key. */
  static RandomJoin keyless(RandomTables tables) {
    return new RandomJoin(
        tables.link(),
        "many: %s, join: {id: a}".formatted(tables.link()),
        "SELECT b AS v FROM %s WHERE a = ? ORDER BY b".formatted(tables.link()),
        null);
  }
}
