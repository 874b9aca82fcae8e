package io.searchsync.schema.document;

/** A checked condition on the root table's rows. */
public final class RowFilter {
  private final String sql;

  RowFilter(String sql) {
    this.sql = sql;
  }

  String sql() {
    return sql;
  }
}
