package io.searchsync.schema.read;

/** A checked condition on the root table's rows. */
public final class RowFilter {
  private final String sql;

  public RowFilter(String sql) {
    this.sql = sql;
  }

  String sql() {
    return sql;
  }
}
