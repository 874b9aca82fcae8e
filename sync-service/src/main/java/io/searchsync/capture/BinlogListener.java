package io.searchsync.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import io.searchsync.base.Pause;
import io.searchsync.binlog.LoggedStatement;
import io.searchsync.binlog.LoggedTable;
import io.searchsync.binlog.RawEvent;
import io.searchsync.binlog.TransactionStart;
import io.searchsync.control.Gtids;
import io.searchsync.control.Position;
import io.searchsync.source.TableCreations;
import io.searchsync.source.Timeline;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.CancellationException;

/**
 * Follows the binlog event by event, and fills the queue. The binlog's thread and {@link Beats}
 * take turns in it, and its lock guards all that it is made of.
 */
final class BinlogListener {
  /** Every commit from before the tick lies before the end. */
  private record Landmark(long tick, Position end) {}

  private static final int IGNORABLE_FLAG = 0x80;

  private final Cursor cursor;
  private final Timeline.Outset outset;
  private final FollowedGenerations followed;
  private final TableEvents tables;
  private final StatementEvents statements;
  private final PreparedTransactions prepared = new PreparedTransactions();
  private final PublishQueue queue;
  private final Deque<Landmark> landmarks = new ArrayDeque<>();
  private boolean connected;
  private boolean passingOver;
  private long loggedMillis = System.currentTimeMillis();
  private long commitMillis = loggedMillis;
  private Unpublished found = new Unpublished();

  BinlogListener(
      Cursor cursor,
      Timeline.Outset outset,
      FollowedGenerations followed,
      TableEvents tables,
      TableCreations creations,
      PublishQueue queue) {
    this.cursor = cursor;
    this.outset = outset;
    this.followed = followed;
    this.tables = tables;
    this.queue = queue;
    statements = new StatementEvents(followed, tables, prepared, creations);
  }

  /** Throws, to end the stream, once anything in this run of capture has failed. */
  synchronized void accept(RawEvent event) throws IOException {
    requireRunning();
    if (!connected) {
      requireFencedServer(event.header());
      connected = true;
    }
    handle(event);
    handOver();
    noteProgress();
    passLandmarks();
  }

  /** Also while one large event is arriving, which must not pass for silence. */
  synchronized void noteProgress() {
    requireRunning();
    queue.reached(cursor.boundary(), commitMillis);
  }

  /**
   * Does what the state's own commits cause where they come back in the binlog. Gives the
   * generations whose changes are followed or owed from now on.
   */
  synchronized Set<Long> lookForGenerations() {
    requireRunning();
    followed.updateIfChanged(found);
    followed.beforeTransaction(found);
    handOver();
    requireRunning(); // Then any later run of capture begins with these too.
    return followed.known();
  }

  synchronized Position read() {
    return cursor.read();
  }

  /** Counts the tick as published once all before that end of the binlog is. */
  synchronized void expect(long tick, Position end) {
    landmarks.add(new Landmark(tick, end));
    passLandmarks();
  }

  private void passLandmarks() {
    while (connected && !landmarks.isEmpty() && cursor.passes(landmarks.getFirst().end())) {
      Landmark passed = landmarks.removeFirst();
      if (cursor.takeUnlogged(passed.end())) {
        statements.oweAll("MySQL has executed transactions that its binlog never showed", found);
        handOver();
      }
      // With nothing more to read, the last commit's age is no lag.
      queue.reached(
          cursor.boundary(),
          landmarks.isEmpty() && passed.end().reaches(cursor.sent())
              ? System.currentTimeMillis()
              : commitMillis);
      queue.sawTick(passed.tick(), true);
    }
  }

  private void handOver() {
    if (!found.isEmpty()) {
      prepared.note(found);
      try {
        queue.add(found, commitMillis);
      } catch (InterruptedException e) {
        throw new Pause.Stopped(e);
      }
      found = new Unpublished();
    }
  }

  private void requireRunning() {
    if (queue.failure() != null) {
      throw new CancellationException("capture has stopped");
    }
  }

  /** The first event is made up for this connection, by the server that answers it. */
  private void requireFencedServer(EventHeaderV4 first) throws IOException {
    if (outset.shown() != null && first.getServerId() != outset.serverId()) {
      throw new IOException(
          "it comes from the server with the id %d, and queries reach the one with the id %d. A proxy must send all of searchsync's connections to one server."
              .formatted(first.getServerId(), outset.serverId()));
    }
  }

  private void handle(RawEvent event) throws IOException {
    EventHeaderV4 header = event.header();
    cursor.readUpTo(header.getNextPosition());
    switch (header.getEventType()) {
      case GTID, ANONYMOUS_GTID, GTID_TAGGED, MARIADB_GTID ->
          beginTransaction(header, TransactionStart.of(event));
      case XID -> cursor.end(header.getNextPosition());
      case ROTATE -> {
        long offset = event.body().getLong();
        cursor.rotate(UTF_8.decode(event.body()).toString(), offset);
      }
      case FORMAT_DESCRIPTION -> cursor.identifyFile(header.getTimestamp());
      default -> {
        if (!passingOver) {
          handleChange(event);
        }
      }
    }
  }

  private void handleChange(RawEvent event) throws IOException {
    EventHeaderV4 header = event.header();
    if (LoggedTable.holdsRows(header.getEventType())) {
      tables.onRows(event, found);
      return;
    }
    switch (header.getEventType()) {
      case TABLE_MAP -> tables.onTableMap(event.body(), found);
      case QUERY -> onQuery(event);
      case XA_PREPARE -> prepared.prepare(event.body().get() != 0);
      case EXECUTE_LOAD_QUERY ->
          statements.oweAll("a session logged LOAD DATA instead of its rows", found);
      case INCIDENT -> statements.oweAll("the server says that its binlog misses changes", found);
      case UNKNOWN -> {
        if ((header.getFlags() & IGNORABLE_FLAG) == 0) {
          statements.oweAll("the binlog holds an event of an unknown type", found);
        }
      }
      default -> {}
    }
  }

  private void onQuery(RawEvent event) {
    if (!event.whole()) {
      statements.oweAll("a session logged a statement that is too large for the heap", found);
      return;
    }
    EventHeaderV4 header = event.header();
    statements.onQuery(
        LoggedStatement.of(event.body()),
        new StatementEvents.Logged(
            new Position(cursor.boundary().file(), header.getNextPosition()),
            header.getTimestamp(),
            loggedMillis),
        found);
  }

  private void beginTransaction(EventHeaderV4 header, TransactionStart start) throws IOException {
    boolean byGtids = outset.shown() != null;
    passingOver = !cursor.begin(header.getPosition(), byGtids ? start.gtid() : Gtids.NONE);
    if (byGtids && start.anonymous()) {
      throw new IOException(
          "it holds a transaction without a GTID, so nothing tells when reads show that. Set gtid_mode to ON again.");
    }
    queue.received(cursor.sent());
    tables.betweenTransactions();
    loggedMillis = start.loggedMillis();
    commitMillis = start.committedMillis();
    followed.beforeTransaction(found);
  }
}
