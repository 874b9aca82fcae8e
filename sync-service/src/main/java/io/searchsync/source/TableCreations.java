package io.searchsync.source;

import io.searchsync.control.ControlSchema;
import io.searchsync.control.Debts;
import io.searchsync.control.Indices;
import io.searchsync.control.UsedTables;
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
 * Notices that a table which a generation uses was created anew. A restore from a dump creates its
 * tables and then fills them, perhaps unseen by the binlog, and their creation time is the one
 * trace that it leaves. Times are the server's, in epoch seconds.
 */
@Component
public class TableCreations {
  /** Longer than a restore takes to fill a table. An older one is a replica's, after a failover. */
  private static final Duration LONGEST_FILLING = Duration.ofDays(1);

  /** A table as it is on record, and when the one that has its name now was created. */
  public record Renewal(UsedTables.Entry recorded, long created) {}

  private final ControlSchema control;
  private final UsedTables tables;
  private final Debts debts;
  private final Indices indices;
  private final Pools pools;

  TableCreations(
      ControlSchema control, UsedTables tables, Debts debts, Indices indices, Pools pools) {
    this.control = control;
    this.tables = tables;
    this.debts = debts;
    this.indices = indices;
    this.pools = pools;
  }

  public void register(long generation, Set<TableName> used) {
    creationTimes(used)
        .forEach((table, created) -> tables.add(new UsedTables.Entry(generation, table, created)));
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
        .forEach(table -> tables.replace(table.recorded(), table.created(), false));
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

  /**
   * A restore may only have paused. So for as long as one can last, a table that has grown by half
   * since it settled is filling again.
   */
  public void reopenGrown(ToLongFunction<TableName> rows) {
    tables
        .settledRows(LONGEST_FILLING)
        .forEach(
            (entry, settled) -> {
              if (2 * rows.applyAsLong(entry.table()) > 3 * settled) {
                markFilling(new Renewal(entry, entry.created()));
              }
            });
  }

  private void markFilling(Renewal renewal) {
    UsedTables.Entry entry = renewal.recorded();
    boolean recent =
        Instant.ofEpochSecond(renewal.created()).plus(LONGEST_FILLING).isAfter(Instant.now());
    control.transaction(
        () -> {
          if (tables.replace(entry, renewal.created(), recent)) {
            debts.owe(entry.generation(), "the table %s was created anew".formatted(entry.table()));
          }
        });
  }

  private List<Renewal> renewals(BiPredicate<Long, TableName> wanted) {
    return compare(wanted).filter(table -> table.created() != table.recorded().created()).toList();
  }

  /** A table that does not exist now is left out. */
  private Stream<Renewal> compare(BiPredicate<Long, TableName> wanted) {
    List<UsedTables.Entry> recorded =
        tables.all().stream()
            .filter(entry -> wanted.test(entry.generation(), entry.table()))
            .toList();
    Map<TableName, Long> now =
        creationTimes(recorded.stream().map(UsedTables.Entry::table).collect(Collectors.toSet()));
    return recorded.stream()
        .flatMap(
            entry ->
                Stream.ofNullable(now.get(entry.table()))
                    .map(created -> new Renewal(entry, created)));
  }

  private Map<TableName, Long> creationTimes(Set<TableName> used) {
    var times = new HashMap<TableName, Long>();
    used.stream()
        .collect(
            Collectors.groupingBy(
                TableName::database, Collectors.mapping(TableName::table, Collectors.toList())))
        .forEach(
            (database, names) ->
                pools
                    .ask(
                        "SELECT TABLE_NAME, UNIX_TIMESTAMP(CREATE_TIME) FROM information_schema.TABLES WHERE TABLE_SCHEMA = :database AND TABLE_NAME IN (:names)")
                    .param("database", database)
                    .param("names", names)
                    .query(
                        row -> {
                          times.put(new TableName(database, row.getString(1)), row.getLong(2));
                        }));
    times.keySet().retainAll(used); // The catalog may compare names without their case.
    return times;
  }
}
