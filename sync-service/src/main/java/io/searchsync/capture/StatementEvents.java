package io.searchsync.capture;

import com.github.shyiko.mysql.binlog.event.QueryEventData;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.catalog.TableName;
import java.util.HashSet;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * QUERY events: DDL, XA, and changes logged as statements. Their text can hold passwords, and is
 * never repeated.
 */
final class StatementEvents {
  private static final Pattern XA =
      Pattern.compile("XA (START|COMMIT|ROLLBACK) (\\S+).*", Pattern.DOTALL);

  private final Watchlist watchlist;
  private final TableEvents tables;
  private final PreparedTransactions prepared;

  StatementEvents(Watchlist watchlist, TableEvents tables, PreparedTransactions prepared) {
    this.watchlist = watchlist;
    this.tables = tables;
    this.prepared = prepared;
  }

  /**
   * @param end where the event ends in {@code file}
   */
  void onQuery(QueryEventData query, String file, long end, Findings findings) {
    String sql = query.getSql();
    if (sql.equals("BEGIN")) {
      return;
    }
    Matcher xa = XA.matcher(sql);
    if (xa.matches()) {
      onXa(xa.group(1), xa.group(2), findings);
      return;
    }
    StatementEffect effect = StatementEffect.parse(sql, query.getDatabase());
    if (effect.reach() == StatementEffect.Reach.UNKNOWN) {
      oweAll("a session logged a statement instead of its rows", findings);
    } else if (effect.reach() != StatementEffect.Reach.NOTHING) {
      onDdl(effect, file, end, findings);
    }
  }

  void oweAll(String reason, Findings findings) {
    watchlist.all().forEach(watched -> findings.debts.put(watched.id(), reason));
  }

  private void onXa(String verb, String xid, Findings findings) {
    if (verb.equals("START")) {
      prepared.start(xid, watchlist.version());
      return;
    }
    Optional<Findings> rows = prepared.end(xid, watchlist.version());
    if (verb.equals("COMMIT")) {
      rows.ifPresentOrElse(
          findings::addAll,
          () -> oweAll("an XA transaction committed whose rows are not known", findings));
    }
  }

  private void onDdl(StatementEffect effect, String file, long end, Findings findings) {
    Predicate<TableName> named =
        known ->
            effect.tables().stream()
                    .anyMatch(logged -> tables.same(logged, known) || garbled(logged))
                || (effect.database() != null
                    && tables.same(new TableName(effect.database(), known.table()), known));
    var touched = new HashSet<Long>();
    for (Watched watched : watchlist.all()) {
      Optional<TableName> table = watched.tables().map(Table::name).filter(named).findFirst();
      if (table.isPresent() || watched.referencedTables().anyMatch(named)) {
        touched.add(watched.id());
      }
      if (table.isEmpty() || effect.reach() == StatementEffect.Reach.NEW_TABLE) {
        continue;
      }
      if (effect.reach() == StatementEffect.Reach.ROWS) {
        findings.debts.put(watched.id(), "DDL replaced rows of " + table.get());
      } else if (effect.columns().stream().anyMatch(column -> watched.uses(named, column))) {
        findings.debts.put(watched.id(), "DDL changed a column of " + table.get());
      } else if (watched.boundAfter(file, end)) {
        findings.debts.put(
            watched.id(),
            "rows of %s were logged before DDL that had already run".formatted(table.get()));
      }
    }
    if (!touched.isEmpty() || watchlist.anyUnfit()) {
      watchlist.update(touched, findings);
    }
  }

  /**
   * A statement is logged in its session's character set. If that is not UTF-8, such a name could
   * be any table's.
   */
  private static boolean garbled(TableName logged) {
    return logged.toString().indexOf('\uFFFD') >= 0;
  }
}
