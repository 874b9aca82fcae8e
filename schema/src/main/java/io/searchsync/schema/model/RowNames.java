package io.searchsync.schema.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of one use's rows, hidden ones too, by their paths from the row. */
final class RowNames {
  /**
   * A join has rows, and a value unless it gives objects. Any other field has a value. One with a
   * problem has neither.
   */
  record Entry(
      String name, String path, boolean join, @Nullable JoinedRows rows, @Nullable Operand value) {}

  private final List<Entry> entries = new ArrayList<>();

  void add(Entry entry) {
    entries.add(entry);
  }

  /** In any letter case, as SQL finds a column. */
  List<Entry> called(String name) {
    return entries.stream().filter(entry -> entry.name().equalsIgnoreCase(name)).toList();
  }

  List<String> joins() {
    return entries.stream().filter(Entry::join).map(Entry::name).toList();
  }
}
