package io.searchsync.ops.samples;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * SQL for three small tables, a link table and a key/value table, whose few values meet often: some
 * only under a collation.
 *
 * @param prefix of every table's name
 */
public record RandomTables(String prefix, Random random) {
  public static String create(String prefix) {
    return """
        CREATE TABLE %1$sx %2$s utf8mb4_general_ci, %3$s;
        CREATE TABLE %1$sy %2$s utf8mb4_general_ci, %3$s;
        CREATE TABLE %1$sz %2$s utf8mb4_bin, %3$s;
        CREATE TABLE %1$slink (a INT, b INT);
        CREATE TABLE %1$smeta (a INT, b INT, v INT, PRIMARY KEY (a, b))"""
        .formatted(
            prefix,
            "(id INT PRIMARY KEY, a INT, b BIGINT, code VARCHAR(4) COLLATE",
            "v INT, u INT NOT NULL UNIQUE, list VARCHAR(20), ids JSON)");
  }

  /** Replaces every row. */
  public String fill() {
    var sql = new StringBuilder("BEGIN;");
    for (String table : tables()) {
      sql.append(
          refill(table, IntStream.rangeClosed(1, 6).mapToObj(id -> row(id, 2 * id)).toList()));
    }
    return sql
        + refill(link(), IntStream.range(0, 9).mapToObj(i -> pair()).toList())
        + refill(
            meta(),
            IntStream.range(0, 9)
                .mapToObj(i -> "(%d, %d, %s)".formatted(1 + i / 2, 1 + i % 3, number()))
                .toList())
        + "COMMIT";
  }

  /** A few changes to any of the tables. Now and then it is rolled back. */
  public String transaction() {
    return IntStream.rangeClosed(0, random.nextInt(4))
        .mapToObj(i -> change())
        .collect(joining("; ", "BEGIN; ", random.nextInt(8) == 0 ? "; ROLLBACK" : "; COMMIT"));
  }

  /** The names of all five. */
  public List<String> all() {
    return Stream.concat(tables().stream(), Stream.of(link(), meta())).toList();
  }

  String table() {
    return pick(tables());
  }

  String meta() {
    return prefix + "meta";
  }

  String root() {
    return prefix + "x";
  }

  String link() {
    return prefix + "link";
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String change() {
    return switch (random.nextInt(15)) {
      case 0 -> "INSERT INTO " + link() + " VALUES " + pair();
      case 1 -> "DELETE FROM %s WHERE a = %d LIMIT 1".formatted(link(), id());
      case 2 ->
          "UPDATE %s SET %s = %s WHERE b = %d"
              .formatted(link(), pick(List.of("a", "b")), number(), id());
      case 3 -> "UPDATE IGNORE %s SET id = %d WHERE id = %d".formatted(table(), id(), id());
      case 4 -> "UPDATE %s SET code = %s WHERE id = %d".formatted(table(), code(), id());
      case 5, 6 ->
          "UPDATE %s SET %s = %s WHERE id = %d"
              .formatted(table(), pick(List.of("a", "b", "v")), number(), id());
      case 7 -> "UPDATE IGNORE %s SET u = %d WHERE id = %d".formatted(root(), unique(), id());
      case 8 ->
          "UPDATE %s SET list = %s, ids = %s WHERE id = %d"
              .formatted(table(), list("%s"), list("[%s]"), id());
      case 9, 10 ->
          "REPLACE INTO %s VALUES (%d, %d, %s)"
              .formatted(meta(), id(), 1 + random.nextInt(4), number());
      case 11 -> "UPDATE IGNORE %s SET b = b + 1 WHERE a = %d".formatted(meta(), id());
      case 12 -> "DELETE FROM %s WHERE id = %d".formatted(table(), id());
      default -> "REPLACE INTO %s VALUES %s".formatted(table(), row(id(), unique()));
    };
  }

  private int id() {
    return 1 + random.nextInt(7);
  }

  private int unique() {
    return 1 + random.nextInt(16);
  }

  private List<String> tables() {
    return List.of(root(), prefix + "y", prefix + "z");
  }

  private static String refill(String table, List<String> rows) {
    return "DELETE FROM %1$s; INSERT INTO %1$s VALUES %2$s;"
        .formatted(table, String.join(", ", rows));
  }

  private String row(int id, int unique) {
    return "(%d, %s, %s, %s, %s, %d, %s, %s)"
        .formatted(id, number(), number(), code(), number(), unique, list("%s"), list("[%s]"));
  }

  private String list(String form) {
    String ids =
        IntStream.range(0, random.nextInt(4))
            .mapToObj(i -> String.valueOf(id()))
            .collect(joining(pick(List.of(",", ", "))));
    return random.nextInt(8) == 0 ? "NULL" : "'" + form.formatted(ids) + "'";
  }

  private String pair() {
    return "(" + number() + ", " + number() + ")";
  }

  private String code() {
    return pick(List.of("'a'", "'A'", "'á'", "'a '", "'2'", "'02'", "NULL"));
  }

  private String number() {
    return random.nextInt(8) == 0 ? "NULL" : String.valueOf(1 + random.nextInt(6));
  }
}
