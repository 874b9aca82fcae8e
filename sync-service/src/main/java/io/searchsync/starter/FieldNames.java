package io.searchsync.starter;

import io.searchsync.schema.catalog.Table;
import java.util.HashSet;
import java.util.Set;

/** Hands out field names that the index accepts, and that no column of the table has. */
final class FieldNames {
  private final Set<String> taken = new HashSet<>();

  FieldNames(Table table) {
    table.columns().forEach(column -> taken.add(column.name()));
  }

  /** The index reads a dot as a path, and its own fields start with an underscore. */
  static boolean usable(String name) {
    return !name.contains(".") && !name.startsWith("_") && !name.equals("*");
  }

  String claim(String wanted) {
    String base =
        usable(wanted) ? wanted : wanted.replaceAll("[.*]", "_").replaceFirst("^_", "row_");
    String name = base;
    for (int n = 2; !taken.add(name); n++) {
      name = base + "_" + n;
    }
    return name;
  }
}
