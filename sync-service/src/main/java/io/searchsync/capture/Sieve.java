package io.searchsync.capture;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.base.Pause;
import io.searchsync.base.Ticker;
import io.searchsync.binlog.CellSpelling;
import io.searchsync.binlog.RowImage;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.schema.key.Rows;
import io.searchsync.schema.model.ColumnCondition;
import io.searchsync.schema.model.Watch;
import io.searchsync.source.Pools;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the rows that a {@code where} leaves out by one column, such as those of a key/value table
 * whose key no join selects. MySQL judges each value once. It is asked only while that takes a
 * small share of the time, and a value that was not judged may matter. Guarded by the listener's
 * lock.
 */
final class Sieve {
  /** Runs a query of one row, and says for each cell whether it is 1. */
  interface Server {
    List<Boolean> ask(String query);

    static Server of(Pools pools) {
      return query ->
          pools.ask(
              connection -> {
                var passed = new ArrayList<Boolean>();
                Rows.each(
                    connection,
                    query,
                    row -> Stream.of(row).forEach(cell -> passed.add(cell[0] == '1')));
                return passed;
              });
    }
  }

  private static final Logger log = LoggerFactory.getLogger(Sieve.class);
  private static final int LONGEST_VALUE = 255;
  private static final int VALUES_KEPT = 10_000;
  private static final long MOST_CREDIT_NANOS = Duration.ofMillis(500).toNanos();
  private static final int SHARE_OF_TIME = 50;

  /** The conditions on one column, and the number of each one's watch. */
  private record Judge(List<ColumnCondition> conditions, List<Integer> watches) {}

  /**
   * @param cell null for NULL
   */
  private record Value(TableName table, int column, @Nullable ByteBuffer cell) {}

  private final Map<TableName, Map<Column, Judge>> judges = new HashMap<>();
  private final Cache<Value, BitSet> verdicts =
      Caffeine.newBuilder().maximumSize(VALUES_KEPT).executor(Runnable::run).build();
  private final Server server;
  private final Ticker ticker;
  private long creditNanos = MOST_CREDIT_NANOS;
  private long creditedAt;

  Sieve(List<Watch> watches, Server server, Ticker ticker) {
    this.server = server;
    this.ticker = ticker;
    creditedAt = ticker.nanos();
    for (Watch watch : watches) {
      for (ColumnCondition condition : watch.conditions()) {
        Judge judge =
            judges
                .computeIfAbsent(watch.table().name(), unused -> new HashMap<>())
                .computeIfAbsent(
                    condition.column(), unused -> new Judge(new ArrayList<>(), new ArrayList<>()));
        judge.conditions().add(condition);
        judge.watches().add(watch.number());
      }
    }
  }

  /**
   * The numbers of the watches whose {@code where} the row is known to fail, both before and after
   * its change.
   */
  BitSet passedOver(
      TableName table, @Nullable RowImage before, @Nullable RowImage after, CellSpelling spelling) {
    BitSet failed = failing(table, requireNonNull(before == null ? after : before), null, spelling);
    if (before != null && after != null && !failed.isEmpty()) {
      failed.and(failing(table, after, before, spelling));
    }
    return failed;
  }

  /**
   * @param unchanged the image that holds what an update has not assigned
   */
  private BitSet failing(
      TableName table, RowImage image, @Nullable RowImage unchanged, CellSpelling spelling) {
    var failed = new BitSet();
    for (Judge judge : judges.getOrDefault(table, Map.of()).values()) {
      Column column = judge.conditions().get(0).column();
      int at = column.position();
      RowImage holder = image.has(at) || unchanged == null ? image : unchanged;
      ByteBuffer cell = holder.has(at) && !holder.isNull(at) ? holder.cell(at) : null;
      if (!holder.has(at) || (cell != null && cell.remaining() > LONGEST_VALUE)) {
        continue;
      }
      BitSet verdict = verdicts.getIfPresent(new Value(table, at, cell));
      if (verdict == null && hasCredit()) {
        long started = ticker.nanos();
        verdict = ask(judge, () -> cell == null ? null : spelling.of(column, holder));
        creditNanos -= ticker.nanos() - started;
        verdicts.put(
            new Value(
                table,
                at,
                cell == null ? null : ByteBuffer.allocate(cell.remaining()).put(cell).flip()),
            verdict);
      }
      if (verdict != null) {
        failed.or(verdict);
      }
    }
    return failed;
  }

  private boolean hasCredit() {
    long now = ticker.nanos();
    creditNanos = Math.min(MOST_CREDIT_NANOS, creditNanos + (now - creditedAt) / SHARE_OF_TIME);
    creditedAt = now;
    return creditNanos > 0;
  }

  private BitSet ask(Judge judge, Supplier<@Nullable String> keyText) {
    var failed = new BitSet();
    try {
      String value = keyText.get();
      // Whether spaces at the end count depends on the column's type, which a literal lacks.
      if (value == null || !value.endsWith(" ")) {
        List<Boolean> passed = server.ask(ColumnCondition.judging(judge.conditions(), value));
        IntStream.range(0, passed.size())
            .filter(i -> !passed.get(i))
            .forEach(i -> failed.set(judge.watches().get(i)));
      }
    } catch (Pause.Stopped e) {
      throw e;
    } catch (RuntimeException e) {
      log.debug("A value could not be judged, so its rows are followed", e);
    }
    return failed;
  }
}
