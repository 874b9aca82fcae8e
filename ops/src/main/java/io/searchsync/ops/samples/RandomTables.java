package io.searchsync.ops.samples;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * SQL for three small tables and a link table, whose few values meet often: some only under a
 * collation.
 *
 * @param prefix of every table's name
 */
public record RandomTables(String prefix, Random random) {
  public static String create(String prefix) {
    return """
        CREATE TABLE %1$sx %2$s utf8mb4_general_ci, v INT);
        CREATE TABLE %1$sy %2$s utf8mb4_general_ci, v INT);
        CREATE TABLE %1$sz %2$s utf8mb4_bin, v INT);
        CREATE TABLE %1$slink (a INT, b INT)"""
        .formatted(prefix, "(id INT PRIMARY KEY, a INT, b BIGINT, code VARCHAR(4) COLLATE");
  }

  /** Replaces every row. */
  public String fill() {
    var sql = new StringBuilder("BEGIN;");
    for (String table : tables()) {
      sql.append(refill(table, IntStream.rangeClosed(1, 6).mapToObj(this::row).toList()));
    }
    return sql + refill(link(), IntStream.range(0, 9).mapToObj(i -> pair()).toList()) + "COMMIT";
  }

  /** A few changes to any of the tables. Now and then it is rolled back. */
  public String transaction() {
    return IntStream.rangeClosed(0, random.nextInt(4))
        .mapToObj(i -> change())
        .collect(joining("; ", "BEGIN; ", random.nextInt(8) == 0 ? "; ROLLBACK" : "; COMMIT"));
  }

  public String replaceOrDelete(String table, int id) {
    return random.nextInt(4) == 0
        ? "DELETE FROM " + table + " WHERE id = " + id
        : "REPLACE INTO " + table + " VALUES " + row(id);
  }

  public String table() {
    return pick(tables());
  }

  public int id() {
    return 1 + random.nextInt(7);
  }

  String root() {
    return prefix + "x";
  }

  String link() {
    return prefix + "link";
  }

  String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String change() {
    return switch (random.nextInt(9)) {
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
      default -> replaceOrDelete(table(), id());
    };
  }

  private List<String> tables() {
    return List.of(root(), prefix + "y", prefix + "z");
  }

  private static String refill(String table, List<String> rows) {
    return "DELETE FROM %1$s; INSERT INTO %1$s VALUES %2$s;"
        .formatted(table, String.join(", ", rows));
  }

  private String row(int id) {
    return "(%d, %s, %s, %s, %s)".formatted(id, number(), number(), code(), number());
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
