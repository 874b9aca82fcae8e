package io.searchsync.binlog;

import io.searchsync.schema.catalog.TableName;
import java.util.ArrayList;
import java.util.List;

/** The tables that an INSERT, REPLACE, UPDATE or DELETE may write to. It errs towards too many. */
final class DmlTargets {
  private DmlTargets() {}

  /**
   * @param words those after the verb
   */
  static List<TableName> of(String verb, SqlWords words, String defaultDatabase) {
    words.skip("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "QUICK", "IGNORE", "INTO", "FROM");
    if (verb.equals("INSERT") || verb.equals("REPLACE")) {
      return List.of(words.takeTable(defaultDatabase));
    }
    var tables = new ArrayList<TableName>();
    boolean tableIsNext = true;
    int depth = 0;
    do {
      if (words.accept("(", "{")) {
        depth++;
        words.skip("OJ");
      } else if (words.accept(")", "}")) {
        depth--;
      } else if (tableIsNext) {
        tables.add(words.takeTable(defaultDatabase));
        tableIsNext = false;
      } else if (words.accept(",", "JOIN", "STRAIGHT_JOIN", "FROM", "USING")) {
        tableIsNext = true;
      } else if (depth == 0 && words.accept("SET", "WHERE", "ORDER")) {
        break;
      } else {
        words.skip("."); // After a dot, a keyword is a name.
        var unused = words.take();
      }
    } while (!words.ended());
    return tables;
  }
}
