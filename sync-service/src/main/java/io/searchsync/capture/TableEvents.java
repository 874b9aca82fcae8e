package io.searchsync.capture;

import io.searchsync.control.StreamMeters;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.catalog.TableName;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * TABLE_MAP and row events, of watched tables and of the control schema. Belongs to the binlog's
 * thread.
 */
@SuppressWarnings("ByteBufferBackingArray") // An event's buffer wraps its whole array.
final class TableEvents {
  private static final int TABLE_ID_BYTES = 6;
  private static final int MOST_TABLES_REMEMBERED = 10_000;
  private static final int TICK_COLUMN = 1;
  private static final int BARRIER_COLUMN = 2;

  /**
   * @param rows null if nothing depends on the table, or its rows cannot be read
   * @param readers the generations that follow its rows
   * @param blind the generations that depend on it and cannot follow its rows
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared as a whole.
  private record Mapped(
      byte[] event,
      TableName name,
      @Nullable LoggedTable rows,
      List<Long> readers,
      List<Long> blind,
      int watchlistUpdates) {}

  private final Watchlist watchlist;
  private final KeyTexts keyTexts;
  private final StreamMeters meters;
  private final Outbox outbox;
  private final String controlSchema;
  private final boolean caseSensitive;
  private final Map<Long, Mapped> mapped = new HashMap<>();

  TableEvents(
      Watchlist watchlist,
      KeyTexts keyTexts,
      StreamMeters meters,
      Outbox outbox,
      String controlSchema,
      boolean caseSensitive) {
    this.watchlist = watchlist;
    this.keyTexts = keyTexts;
    this.meters = meters;
    this.outbox = outbox;
    this.controlSchema = controlSchema;
    this.caseSensitive = caseSensitive;
  }

  /** Between transactions no table is in use, so all may be forgotten. */
  void betweenTransactions() {
    if (mapped.size() > MOST_TABLES_REMEMBERED) {
      mapped.clear();
    }
  }

  /** Whether a name from the binlog means the catalog's table. */
  boolean same(TableName logged, TableName known) {
    return caseSensitive
        ? logged.equals(known)
        : logged.toString().equalsIgnoreCase(known.toString());
  }

  void onTableMap(ByteBuffer body, Findings findings) throws IOException {
    long id = RawEvents.littleEndian(body, TABLE_ID_BYTES);
    Mapped known = mapped.get(id);
    boolean newLayout = known == null || !Arrays.equals(known.event(), body.array());
    if (known == null || newLayout || known.watchlistUpdates() != watchlist.updates()) {
      known = map(body, newLayout, findings);
      mapped.put(id, known);
    }
    if (known.name().table().equals("generation")
        && known.name().database().equals(controlSchema)) {
      watchlist.update(Set.of(), findings); // So capture past this position knows the generation.
    }
  }

  void onRows(RawEvent event, Findings findings) {
    Mapped table = mapped.get(RawEvents.littleEndian(event.body(), TABLE_ID_BYTES));
    if (table == null) {
      return; // A statement's closing event, which names no table and holds no rows.
    }
    String otherLayout = "rows of %s were logged in another layout than the table has now";
    owe(table.blind(), otherLayout, table, findings);
    if (!event.whole()) {
      owe(table.readers(), "a row of %s was too large for the heap", table, findings);
      return;
    }
    try {
      if (table.rows() != null) {
        table.rows().read(event.header().getEventType(), event.body(), findings);
      }
    } catch (BufferUnderflowException
        | IndexOutOfBoundsException
        | IllegalArgumentException
        | ArithmeticException
        | NullPointerException e) {
      owe(table.readers(), otherLayout, table, findings);
    }
  }

  private static void owe(List<Long> generations, String reason, Mapped table, Findings findings) {
    generations.forEach(
        generation -> findings.debts.put(generation, reason.formatted(table.name())));
  }

  /**
   * @param newLayout only then are doubts looked into. Looking changes the watchlist, so two
   *     doubtful tables would otherwise make each other bind again with every transaction.
   */
  private Mapped map(ByteBuffer body, boolean newLayout, Findings findings) throws IOException {
    TableName name = RowLayout.readName(body);
    if (name.table().equals("clock") && name.database().equals(controlSchema)) {
      var clock = new LoggedTable(new RowLayout(body.array()), List.of(this::onTick));
      return new Mapped(body.array(), name, clock, List.of(), List.of(), watchlist.updates());
    }
    Map<Watched, Table> users = users(name);
    RowLayout layout = users.isEmpty() ? null : layout(body);
    Set<Long> doubtful =
        users.entrySet().stream()
            .filter(
                user ->
                    layout != null
                        && !(layout.fits(user.getValue())
                            && layout.columns() == user.getValue().columns().size()))
            .map(user -> user.getKey().id())
            .collect(Collectors.toSet());
    if (newLayout && !doubtful.isEmpty()) {
      watchlist.update(doubtful, findings); // DDL may have been kept out of the binlog.
      users = users(name);
    }
    var listeners = new ArrayList<LoggedTable.RowListener>();
    var readers = new ArrayList<Long>();
    var blind = new ArrayList<Long>();
    users.forEach(
        (watched, table) -> {
          if (layout != null && layout.fits(table)) {
            listeners.addAll(
                new RowRouter(watched, keyTexts, meters.of(watched.id())).listeners(table.name()));
            readers.add(watched.id());
          } else {
            blind.add(watched.id());
          }
        });
    LoggedTable rows =
        layout == null || listeners.isEmpty() ? null : new LoggedTable(layout, listeners);
    return new Mapped(body.array(), name, rows, readers, blind, watchlist.updates());
  }

  /** Null if the table has a column whose cells cannot be measured. */
  private static @Nullable RowLayout layout(ByteBuffer body) throws IOException {
    try {
      return new RowLayout(body.array());
    } catch (IllegalArgumentException | NullPointerException e) {
      return null;
    }
  }

  private Map<Watched, Table> users(TableName name) {
    var users = new IdentityHashMap<Watched, Table>();
    for (Watched watched : watchlist.all()) {
      watched
          .tables()
          .filter(table -> same(name, table.name()))
          .findFirst()
          .ifPresent(table -> users.put(watched, table));
    }
    return users;
  }

  private void onTick(@Nullable RowImage before, @Nullable RowImage after, Findings findings) {
    if (before != null && after != null && after.has(TICK_COLUMN)) {
      boolean barrier = after.has(BARRIER_COLUMN) && after.cell(BARRIER_COLUMN).get() != 0;
      outbox.sawTick(after.cell(TICK_COLUMN).order(ByteOrder.LITTLE_ENDIAN).getLong(), barrier);
    }
  }
}
