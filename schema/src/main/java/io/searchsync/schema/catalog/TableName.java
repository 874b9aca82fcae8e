package io.searchsync.schema.catalog;

import io.searchsync.schema.Sql;

/** A table's name, spelled as the server's catalog spells it. */
public record TableName(String database, String table) {
  public String quoted() {
    return Sql.quote(database) + "." + Sql.quote(table);
  }

  @Override
  public String toString() {
    return database + "." + table;
  }
}
