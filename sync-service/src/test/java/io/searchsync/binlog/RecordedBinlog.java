package io.searchsync.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.shyiko.mysql.binlog.event.EventType;
import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.catalog.TableName;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The binlog that a real server wrote for {@code binlog/shop.sql}, and the tables of that script.
 */
public final class RecordedBinlog {
  public static final Table BRANDS =
      table("brands", "id INTEGER int", "name TEXT varchar", "fans INTEGER int");
  public static final Table GOODS =
      table(
          "goods",
          "id INTEGER bigint",
          "seller TEXT varchar",
          "brand INTEGER int",
          "title TEXT text",
          "sales INTEGER int",
          "unused INTEGER int",
          "details JSON json");
  static final Table CELLS =
      table(
          "cells",
          "a INTEGER mediumint",
          "b DECIMAL decimal",
          "c DOUBLE double",
          "d BIT bit",
          "e YEAR year",
          "f DATE date",
          "g DATETIME datetime",
          "h TIMESTAMP timestamp",
          "i TIME time",
          "j ENUM enum",
          "k SET set",
          "l TEXT char",
          "m BINARY binary",
          "n TEXT latin1");

  /** Shows what it would have asked the server to convert. */
  public static final CellSpelling SPELLING =
      new CellSpelling((conversion, hex) -> "converted " + hex);

  private static final int MAGIC_BYTES = 4;

  private RecordedBinlog() {}

  /** The row events of one statement. */
  public record Logged(TableName table, ImageLayout layout, List<RawEvent> rows) {
    public <C> void read(List<LoggedTable.RowListener<C>> listeners, C collector) {
      var reader = new LoggedTable<>(layout, listeners);
      rows.forEach(event -> reader.read(event.header().getEventType(), event.body(), collector));
    }
  }

  /**
   * @param start of the statement's text, and of no other's
   */
  public static Logged of(String start) throws IOException {
    var events = new ArrayList<RawEvent>();
    try (InputStream in = RecordedBinlog.class.getResourceAsStream("/binlog/shop.binlog")) {
      in.skipNBytes(MAGIC_BYTES);
      new RawEvents(1 << 20, 0, events::add, () -> {}).readAll(in);
    }
    List<RawEvent> own =
        events.stream()
            .dropWhile(
                event ->
                    !is(event, EventType.ROWS_QUERY)
                        || !UTF_8.decode(event.body().position(1)).toString().startsWith(start))
            .takeWhile(event -> !is(event, EventType.XID))
            .toList();
    assertThat(own).as("the events of " + start).isNotEmpty();
    RawEvent map =
        own.stream().filter(event -> is(event, EventType.TABLE_MAP)).findFirst().orElseThrow();
    byte[] bytes = new byte[map.body().limit()];
    map.body().get(0, bytes);
    return new Logged(
        ImageLayout.readName(map.body()),
        new ImageLayout(bytes),
        own.stream()
            .filter(event -> LoggedTable.holdsRows(event.header().getEventType()))
            .toList());
  }

  private static boolean is(RawEvent event, EventType type) {
    return event.header().getEventType() == type;
  }

  /** Each column is its name, its kind, and its type or the word latin1. A bigint is unsigned. */
  private static Table table(String name, String... described) {
    var columns = new ArrayList<Column>();
    for (String one : described) {
      String[] words = one.split(" ", -1);
      String type = words[2];
      columns.add(
          new Column(
              words[0],
              columns.size(),
              ColumnKind.valueOf(words[1]),
              type,
              type,
              type.equals("bigint"),
              type.equals("latin1") ? type : "utf8mb4",
              null,
              List.of("x", "y"),
              true,
              0,
              0,
              "",
              0));
    }
    return new Table(
        new TableName("shop", name),
        "InnoDB",
        columns,
        columns.subList(0, 1),
        List.of(),
        List.of(),
        false,
        Map.of());
  }
}
