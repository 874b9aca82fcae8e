package io.searchsync.control;

import io.searchsync.schema.catalog.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** When each table that a generation uses was created, in the server's epoch seconds. */
@Component
public class UsedTables {
  public record Entry(long generation, TableName table, long created) {}

  /** A table that was created anew, and has not been seen to settle. */
  public record Filling(TableName table, long created) {
    public String reason() {
      return "the table %s was created anew, and nothing is repaired until it has stopped filling"
          .formatted(table);
    }
  }

  private static final String ONE =
      " WHERE generation = ? AND database_name = ? AND table_name = ?";

  private final ControlSchema control;

  UsedTables(ControlSchema control) {
    this.control = control;
  }

  /**
   * A table that is on record for another generation is taken over as it stands there, since it may
   * be filling.
   */
  public void add(Entry entry) {
    TableName table = entry.table();
    Object[] state =
        control
            .sql(
                """
        SELECT t.created, t.filling FROM used_table t JOIN generation g ON g.id = t.generation
        WHERE g.state <> 'RETIRED' AND database_name = ? AND table_name = ? ORDER BY t.filling DESC LIMIT 1""")
            .params(table.database(), table.table())
            .query((row, n) -> new Object[] {row.getLong(1), row.getBoolean(2)})
            .optional()
            .orElse(new Object[] {entry.created(), false});
    control
        .sql(
            "INSERT IGNORE INTO used_table (generation, database_name, table_name, created, filling) VALUES (?, ?, ?, ?, ?)")
        .params(entry.generation(), table.database(), table.table())
        .params(state)
        .update();
  }

  /** Of the current generations. */
  public List<Entry> all() {
    return control
        .sql(
            "SELECT t.generation, database_name, table_name, t.created FROM used_table t JOIN generation g ON g.id = t.generation WHERE g.state <> 'RETIRED'")
        .query((row, n) -> toEntry(row))
        .list();
  }

  /** False if the record has changed since {@code entry} was read. */
  public boolean replace(Entry entry, long created, boolean filling) {
    return control
            .sql(
                "UPDATE used_table SET created = ?, filling = filling OR ?, settled_rows = NULL"
                    + ONE
                    + " AND created = ?")
            .params(
                created,
                filling,
                entry.generation(),
                entry.table().database(),
                entry.table().table(),
                entry.created())
            .update()
        > 0;
  }

  public List<Filling> filling(long generation) {
    return control
        .sql(
            "SELECT database_name, table_name, created FROM used_table WHERE generation = ? AND filling ORDER BY 1, 2")
        .param(generation)
        .query(
            (row, n) ->
                new Filling(new TableName(row.getString(1), row.getString(2)), row.getLong(3)))
        .list();
  }

  public void settled(long generation, Filling filled, long rows) {
    control
        .sql("UPDATE used_table SET filling = FALSE, settled_rows = ?" + ONE + " AND created = ?")
        .params(
            rows, generation, filled.table().database(), filled.table().table(), filled.created())
        .update();
  }

  /** How many rows each table that is no older than that had when it settled. */
  public Map<Entry, Long> settledRows(Duration age) {
    var rows = new HashMap<Entry, Long>();
    control
        .sql(
            """
        SELECT generation, database_name, table_name, created, settled_rows FROM used_table
        WHERE NOT filling AND settled_rows IS NOT NULL AND created > ?""")
        .param(control.now().minus(age).getEpochSecond())
        .query(
            row -> {
              rows.put(toEntry(row), row.getLong(5));
            });
    return rows;
  }

  public void forget(long generation) {
    control.sql("DELETE FROM used_table WHERE generation = ?").param(generation).update();
  }

  private static Entry toEntry(ResultSet row) throws SQLException {
    return new Entry(
        row.getLong(1), new TableName(row.getString(2), row.getString(3)), row.getLong(4));
  }
}
