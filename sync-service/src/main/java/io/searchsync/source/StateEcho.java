package io.searchsync.source;

import io.searchsync.schema.catalog.TableName;

/** The state's own commits, as they come back in the source's binlog. */
public record StateEcho(String schema) {
  /** Positions in the clock's row. */
  public static final int TICK_COLUMN = 1;

  public static final int BARRIER_COLUMN = 2;

  /** Whether the table's rows tell capture which tick it has passed. */
  public boolean showsTicks(TableName table) {
    return table.equals(new TableName(schema, "clock"));
  }

  /** Whether a change to the table means that capture must look for new generations. */
  public boolean showsGenerations(TableName table) {
    return table.table().equals("generation") && table.database().equals(schema);
  }
}
