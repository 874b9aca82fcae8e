package io.searchsync.control;

import io.searchsync.schema.catalog.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/**
 * When each table that a generation uses was created. A restore from a dump creates its tables anew
 * and then fills them, perhaps unseen by the binlog, and this is the one trace that it leaves.
 *
 * <p>Times are the server's, in epoch seconds.
 */
@Component
public class UsedTables {
  /** Longer than a restore takes to fill a table. An older one is a replica's, after a failover. */
  private static final Duration LONGEST_FILLING = Duration.ofDays(1);

  /**
   * A table as it is on record for a generation, and when the one that has its name now was
   * created.
   */
  public record Renewal(long generation, TableName table, long recorded, long created) {}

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
  private final Debts debts;
  private final Indices indices;

  UsedTables(ControlSchema control, Debts debts, Indices indices) {
    this.control = control;
    this.debts = debts;
    this.indices = indices;
  }

  /**
   * A table that is on record for another generation is taken over as it stands there, since it may
   * be filling.
   */
  public void register(long generation, Set<TableName> tables) {
    creationTimes(tables)
        .forEach(
            (table, created) -> {
              Object[] state =
                  control
                      .sql(
                          """
                          SELECT t.created, t.filling FROM used_table t JOIN generation g ON g.id = t.generation
                          WHERE g.state <> 'RETIRED' AND database_name = ? AND table_name = ? ORDER BY t.filling DESC LIMIT 1""")
                      .params(table.database(), table.table())
                      .query((row, n) -> new Object[] {row.getLong(1), row.getBoolean(2)})
                      .optional()
                      .orElse(new Object[] {created, false});
              control
                  .sql(
                      "INSERT IGNORE INTO used_table (generation, database_name, table_name, created, filling) VALUES (?, ?, ?, ?, ?)")
                  .params(generation, table.database(), table.table())
                  .params(state)
                  .update();
            });
  }

  /**
   * The binlog shows a CREATE of these tables. Generations that were begun after it need not care.
   */
  public void created(Predicate<TableName> named, long start, Instant committed) {
    compare(
            (generation, table) ->
                named.test(table)
                    && indices
                        .generation(generation)
                        .filter(found -> found.createdAt().isBefore(committed))
                        .isPresent())
        .filter(table -> table.created() >= start) // Or else it was there already.
        .forEach(this::markFilling);
  }

  /**
   * The binlog shows other DDL, which accounts for a creation time between {@code from} and {@code
   * to}.
   */
  public void altered(Predicate<TableName> named, long from, long to) {
    renewals((generation, table) -> named.test(table)).stream()
        .filter(table -> from <= table.created() && table.created() <= to)
        .forEach(table -> record(table, false));
  }

  /**
   * Tables whose creation time is not the one on record. Capture may be yet to reach the DDL that
   * explains it.
   */
  public List<Renewal> renewals() {
    return renewals((generation, table) -> true);
  }

  public List<Renewal> renewals(long ofGeneration) {
    return renewals((generation, table) -> generation == ofGeneration);
  }

  /** To be called once capture has passed a tick that was made after these were found. */
  public void takeAsUnlogged(List<Renewal> found) {
    if (!found.isEmpty()) {
      renewals().stream().filter(found::contains).forEach(this::markFilling);
    }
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

  /**
   * A restore may only have paused. So for as long as one can last, a table that has grown by half
   * since it settled is filling again.
   */
  public void reopenGrown(ToLongFunction<TableName> rows) {
    control
        .sql(
            """
          SELECT generation, database_name, table_name, created, settled_rows FROM used_table
          WHERE NOT filling AND settled_rows IS NOT NULL AND created > UNIX_TIMESTAMP() - ?""")
        .param(LONGEST_FILLING.toSeconds())
        .query(
            (row, n) ->
                Map.entry(
                    new Renewal(
                        row.getLong(1),
                        new TableName(row.getString(2), row.getString(3)),
                        row.getLong(4),
                        row.getLong(4)),
                    row.getLong(5)))
        .list()
        .stream()
        .filter(settled -> 2 * rows.applyAsLong(settled.getKey().table()) > 3 * settled.getValue())
        .forEach(settled -> markFilling(settled.getKey()));
  }

  private void markFilling(Renewal table) {
    boolean recent =
        Instant.ofEpochSecond(table.created()).plus(LONGEST_FILLING).isAfter(Instant.now());
    control.transaction(
        () -> {
          if (record(table, recent)) {
            debts.owe(table.generation(), "the table %s was created anew".formatted(table.table()));
          }
        });
  }

  /** False if the record has changed meanwhile. */
  private boolean record(Renewal table, boolean filling) {
    return control
            .sql(
                "UPDATE used_table SET created = ?, filling = filling OR ?, settled_rows = NULL"
                    + ONE
                    + " AND created = ?")
            .params(
                table.created(),
                filling,
                table.generation(),
                table.table().database(),
                table.table().table(),
                table.recorded())
            .update()
        > 0;
  }

  private List<Renewal> renewals(BiPredicate<Long, TableName> wanted) {
    return compare(wanted).filter(table -> table.created() != table.recorded()).toList();
  }

  /** A table that does not exist now is left out. */
  private Stream<Renewal> compare(BiPredicate<Long, TableName> wanted) {
    List<Renewal> recorded =
        control
            .sql(
                "SELECT t.generation, database_name, table_name, t.created FROM used_table t JOIN generation g ON g.id = t.generation WHERE g.state <> 'RETIRED'")
            .query(
                (row, n) ->
                    new Renewal(
                        row.getLong(1),
                        new TableName(row.getString(2), row.getString(3)),
                        row.getLong(4),
                        0))
            .list()
            .stream()
            .filter(table -> wanted.test(table.generation(), table.table()))
            .toList();
    Map<TableName, Long> now =
        creationTimes(recorded.stream().map(Renewal::table).collect(Collectors.toSet()));
    return recorded.stream()
        .filter(table -> now.containsKey(table.table()))
        .map(
            table ->
                new Renewal(
                    table.generation(),
                    table.table(),
                    table.recorded(),
                    now.getOrDefault(table.table(), 0L)));
  }

  private Map<TableName, Long> creationTimes(Set<TableName> tables) {
    var times = new HashMap<TableName, Long>();
    tables.stream()
        .collect(
            Collectors.groupingBy(
                TableName::database, Collectors.mapping(TableName::table, Collectors.toList())))
        .forEach(
            (database, names) ->
                control
                    .sql(
                        "SELECT TABLE_NAME, UNIX_TIMESTAMP(CREATE_TIME) FROM information_schema.TABLES WHERE TABLE_SCHEMA = :database AND TABLE_NAME IN (:names)")
                    .param("database", database)
                    .param("names", names)
                    .query(
                        row -> {
                          times.put(new TableName(database, row.getString(1)), row.getLong(2));
                        }));
    times.keySet().retainAll(tables); // The catalog may compare names without their case.
    return times;
  }
}
