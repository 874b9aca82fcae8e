package io.searchsync.capture;

import io.searchsync.binlog.CellSpelling;
import io.searchsync.binlog.ImageLayout;
import io.searchsync.binlog.LoggedTable;
import io.searchsync.binlog.RawEvent;
import io.searchsync.binlog.RawEvents;
import io.searchsync.binlog.RowImage;
import io.searchsync.control.StreamMeters;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.catalog.TableName;
import io.searchsync.source.StateEcho;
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
 * TABLE_MAP and row events, of watched tables and of the control schema. Guarded by the listener's
 * lock.
 */
@SuppressWarnings("ByteBufferBackingArray") // An event's buffer wraps its whole array.
final class TableEvents {
  private static final int TABLE_ID_BYTES = 6;
  private static final int MOST_TABLES_REMEMBERED = 10_000;

  /**
   * @param rows null if nothing depends on the table, or its rows cannot be read
   * @param readers the generations that follow its rows
   * @param blind the generations that depend on it and cannot follow its rows
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared as a whole.
  private record Mapped(
      byte[] event,
      TableName name,
      @Nullable LoggedTable<Unpublished> rows,
      List<Long> readers,
      List<Long> blind,
      int followedUpdates) {}

  private final FollowedGenerations followed;
  private final CellSpelling spelling;
  private final StreamMeters meters;
  private final PublishQueue queue;
  private final @Nullable StateEcho echo;
  private final boolean caseSensitive;
  private final Map<Long, Mapped> mapped = new HashMap<>();

  TableEvents(
      FollowedGenerations followed,
      CellSpelling spelling,
      StreamMeters meters,
      PublishQueue queue,
      @Nullable StateEcho echo,
      boolean caseSensitive) {
    this.followed = followed;
    this.spelling = spelling;
    this.meters = meters;
    this.queue = queue;
    this.echo = echo;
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

  void onTableMap(ByteBuffer body, Unpublished found) throws IOException {
    long id = RawEvents.littleEndian(body, TABLE_ID_BYTES);
    Mapped known = mapped.get(id);
    boolean newLayout = known == null || !Arrays.equals(known.event(), body.array());
    if (known == null || newLayout || known.followedUpdates() != followed.updates()) {
      known = map(body, newLayout, found);
      mapped.put(id, known);
    }
    if (echo != null && echo.showsGenerations(known.name())) {
      followed.update(Set.of(), found); // So capture past this position knows the generation.
    }
  }

  void onRows(RawEvent event, Unpublished found) {
    Mapped table = mapped.get(RawEvents.littleEndian(event.body(), TABLE_ID_BYTES));
    if (table == null) {
      return; // A statement's closing event, which names no table and holds no rows.
    }
    String otherLayout = "rows of %s were logged in another layout than the table has now";
    owe(table.blind(), otherLayout, table, found);
    if (!event.whole()) {
      owe(table.readers(), "a row of %s was too large for the heap", table, found);
      return;
    }
    try {
      if (table.rows() != null) {
        table.rows().read(event.header().getEventType(), event.body(), found);
      }
    } catch (BufferUnderflowException
        | IndexOutOfBoundsException
        | IllegalArgumentException
        | ArithmeticException e) {
      owe(table.readers(), otherLayout, table, found);
    }
  }

  private static void owe(List<Long> generations, String reason, Mapped table, Unpublished found) {
    generations.forEach(generation -> found.debts.put(generation, reason.formatted(table.name())));
  }

  /**
   * @param newLayout only then are doubts looked into. Looking changes what is followed, so two
   *     doubtful tables would otherwise make each other bind again with every transaction.
   */
  private Mapped map(ByteBuffer body, boolean newLayout, Unpublished found) throws IOException {
    TableName name = ImageLayout.readName(body);
    if (echo != null && echo.showsTicks(name)) {
      var clock =
          new LoggedTable<Unpublished>(new ImageLayout(body.array()), List.of(this::onTick));
      return new Mapped(body.array(), name, clock, List.of(), List.of(), followed.updates());
    }
    Map<FollowedGeneration, Table> users = users(name);
    ImageLayout layout = users.isEmpty() ? null : layout(body);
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
      followed.update(doubtful, found); // DDL may have been kept out of the binlog.
      users = users(name);
    }
    var listeners = new ArrayList<LoggedTable.RowListener<Unpublished>>();
    var readers = new ArrayList<Long>();
    var blind = new ArrayList<Long>();
    users.forEach(
        (generation, table) -> {
          if (layout != null && layout.fits(table)) {
            listeners.addAll(
                new RowRouter(generation.routes(), spelling, meters.of(generation.id()))
                    .listeners(table.name()));
            readers.add(generation.id());
          } else {
            blind.add(generation.id());
          }
        });
    LoggedTable<Unpublished> rows =
        layout == null || listeners.isEmpty()
            ? null
            : new LoggedTable<Unpublished>(layout, listeners);
    return new Mapped(body.array(), name, rows, readers, blind, followed.updates());
  }

  /** Null if the table has a column whose cells cannot be measured. */
  private static @Nullable ImageLayout layout(ByteBuffer body) throws IOException {
    try {
      return new ImageLayout(body.array());
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  private Map<FollowedGeneration, Table> users(TableName name) {
    var users = new IdentityHashMap<FollowedGeneration, Table>();
    for (FollowedGeneration generation : followed.all()) {
      generation
          .tables()
          .filter(table -> same(name, table.name()))
          .findFirst()
          .ifPresent(table -> users.put(generation, table));
    }
    return users;
  }

  private void onTick(@Nullable RowImage before, @Nullable RowImage after, Unpublished found) {
    if (before != null && after != null && after.has(StateEcho.TICK_COLUMN)) {
      boolean barrier =
          after.has(StateEcho.BARRIER_COLUMN) && after.cell(StateEcho.BARRIER_COLUMN).get() != 0;
      queue.sawTick(
          after.cell(StateEcho.TICK_COLUMN).order(ByteOrder.LITTLE_ENDIAN).getLong(), barrier);
    }
  }
}
