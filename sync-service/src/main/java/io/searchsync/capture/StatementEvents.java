package io.searchsync.capture;

import io.searchsync.binlog.LoggedStatement;
import io.searchsync.binlog.StatementEffect;
import io.searchsync.control.Position;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.source.TableCreations;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * QUERY events: DDL, XA, and changes logged as statements. Their text can hold passwords, and is
 * never repeated.
 */
final class StatementEvents {
  private static final Pattern XA =
      Pattern.compile("XA (START|COMMIT|ROLLBACK) (\\S+).*", Pattern.DOTALL);

  /**
   * Where and when a statement was logged.
   *
   * @param end where its event ends
   */
  record Logged(Position end, long startMillis, long commitMillis) {}

  private final FollowedGenerations followed;
  private final TableEvents tables;
  private final PreparedTransactions prepared;
  private final TableCreations creations;

  StatementEvents(
      FollowedGenerations followed,
      TableEvents tables,
      PreparedTransactions prepared,
      TableCreations creations) {
    this.creations = creations;
    this.followed = followed;
    this.tables = tables;
    this.prepared = prepared;
  }

  void onQuery(LoggedStatement query, Logged logged, Unpublished found) {
    var ddl = new ArrayList<StatementEffect>();
    query.readings().forEach(sql -> onReading(sql, query, found).ifPresent(ddl::add));
    // Every reading is judged by the columns as they were, before any is looked up again.
    var touched = new HashSet<Long>();
    ddl.forEach(effect -> touched.addAll(judge(effect, query, logged, found)));
    if (!touched.isEmpty() || (!ddl.isEmpty() && followed.anyUnfit())) {
      followed.update(touched, found);
      ddl.forEach(effect -> noteCreationTimes(effect, query, logged));
    }
  }

  /** Deals with all but DDL, whose effect it gives. */
  private Optional<StatementEffect> onReading(
      String sql, LoggedStatement query, Unpublished found) {
    if (sql.equals("BEGIN")) {
      return Optional.empty();
    }
    Matcher xa = XA.matcher(sql);
    if (xa.matches()) {
      onXa(xa.group(1), xa.group(2), found);
      return Optional.empty();
    }
    StatementEffect effect = StatementEffect.parse(sql, query.database());
    if (effect.reach() == StatementEffect.Reach.UNKNOWN) {
      oweAll("a session logged a statement instead of its rows", found);
    } else if (effect.reach() != StatementEffect.Reach.NOTHING) {
      return Optional.of(effect);
    }
    return Optional.empty();
  }

  void oweAll(String reason, Unpublished found) {
    followed.all().forEach(generation -> found.debts.put(generation.id(), reason));
  }

  private void onXa(String verb, String xid, Unpublished found) {
    if (verb.equals("START")) {
      prepared.start(xid, followed.version());
      return;
    }
    Optional<Unpublished> rows = prepared.end(xid, followed.version());
    if (verb.equals("COMMIT")) {
      rows.ifPresentOrElse(
          found::addAll,
          () -> oweAll("an XA transaction committed whose rows are not known", found));
    }
  }

  private Predicate<TableName> namedBy(StatementEffect effect) {
    return known ->
        effect.tables().stream().anyMatch(logged -> mayBe(logged, known))
            || (effect.database() != null
                && mayBe(new TableName(effect.database(), known.table()), known));
  }

  /** Notes the debts that DDL causes, and gives the generations that must be bound again. */
  private Set<Long> judge(
      StatementEffect effect, LoggedStatement query, Logged at, Unpublished found) {
    Predicate<TableName> named = namedBy(effect);
    var touched = new HashSet<Long>();
    for (FollowedGeneration generation : followed.all()) {
      Optional<TableName> table = generation.tables().map(Table::name).filter(named).findFirst();
      if (table.isPresent() || generation.referencedTables().anyMatch(named)) {
        touched.add(generation.id());
      }
      if (table.isEmpty() || effect.reach() == StatementEffect.Reach.NEW_TABLE) {
        continue;
      }
      boolean late = generation.boundAt().reaches(at.end());
      if (effect.reach() == StatementEffect.Reach.ROWS) {
        found.debts.put(generation.id(), "DDL replaced rows of " + table.get());
      } else if (changesValues(
          effect.columns(), name -> generation.used(named, name), query.strict(), late)) {
        found.debts.put(generation.id(), "DDL changed a column of " + table.get());
      } else if (late && effect.columns().rearranged()) {
        found.debts.put(
            generation.id(),
            "rows of %s were logged before DDL that had already run".formatted(table.get()));
      }
    }
    return touched;
  }

  /**
   * @param late whether the columns were looked up after the statement had run
   */
  private static boolean changesValues(
      StatementEffect.Columns columns,
      Function<String, Stream<Column>> used,
      boolean strict,
      boolean late) {
    return columns.replaced().stream().flatMap(used).findAny().isPresent()
        || columns.redefined().stream()
            .anyMatch(
                again ->
                    used.apply(again.column())
                        .anyMatch(column -> !again.keepsValues(column, strict, !late)));
  }

  /** Most DDL gives its table a new creation time, which must not be taken for a restore's. */
  private void noteCreationTimes(StatementEffect effect, LoggedStatement query, Logged at) {
    Predicate<TableName> named = namedBy(effect);
    long start = TimeUnit.MILLISECONDS.toSeconds(at.startMillis());
    if (effect.creates()) {
      creations.created(named, start, Instant.ofEpochMilli(at.commitMillis()));
    } else {
      // A table that is renamed into place keeps the time that it had.
      creations.altered(
          named,
          effect.reach() == StatementEffect.Reach.ROWS ? 0 : start,
          start + query.seconds() + 1);
    }
  }

  /** Where bytes of a name could not be decoded, it may be any name that is not ASCII either. */
  private boolean mayBe(TableName logged, TableName known) {
    return tables.same(
        logged,
        new TableName(
            garbledAs(logged.database(), known.database()),
            garbledAs(logged.table(), known.table())));
  }

  private static String garbledAs(String logged, String known) {
    return logged.indexOf('\uFFFD') >= 0 && known.chars().anyMatch(c -> c > 127) ? logged : known;
  }
}
