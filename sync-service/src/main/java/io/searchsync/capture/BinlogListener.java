package io.searchsync.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import io.searchsync.base.Pause;
import io.searchsync.binlog.LoggedStatement;
import io.searchsync.binlog.LoggedTable;
import io.searchsync.binlog.RawEvent;
import io.searchsync.binlog.RawEvents;
import io.searchsync.control.CaptureState;
import io.searchsync.source.TableCreations;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CancellationException;

/** Follows the binlog event by event, and fills the queue. Belongs to the binlog's thread. */
public final class BinlogListener {
  /** The stream does not go on from the stored position. */
  static final class PositionLost extends RuntimeException {
    PositionLost(String reason) {
      super(reason);
    }
  }

  private static final int COMMIT_TIME_OFFSET = 42;
  private static final int COMMIT_TIME_BYTES = 7;
  private static final int IGNORABLE_FLAG = 0x80;

  private final FollowedGenerations followed;
  private final TableEvents tables;
  private final StatementEvents statements;
  private final PreparedTransactions prepared;
  private final PublishQueue queue;

  /** The last boundary between transactions. */
  private CaptureState.Position position;

  private long commitMillis = System.currentTimeMillis();
  private Unpublished found = new Unpublished();

  BinlogListener(
      CaptureState.Position from,
      FollowedGenerations followed,
      TableEvents tables,
      TableCreations creations,
      PublishQueue queue) {
    this.position = from;
    this.followed = followed;
    this.tables = tables;
    this.queue = queue;
    prepared = new PreparedTransactions();
    statements = new StatementEvents(followed, tables, prepared, creations);
  }

  /** Throws, to end the stream, once anything in this run of capture has failed. */
  void accept(RawEvent event) throws IOException {
    requireRunning();
    handle(event);
    if (!found.isEmpty()) {
      prepared.note(found);
      try {
        queue.add(found, commitMillis);
      } catch (InterruptedException e) {
        throw new Pause.Stopped(e);
      }
      found = new Unpublished();
    }
    noteProgress();
  }

  /** Also while one large event is arriving, which must not pass for silence. */
  void noteProgress() {
    requireRunning();
    queue.reached(position, commitMillis);
  }

  private void requireRunning() {
    if (queue.failure() != null) {
      throw new CancellationException("capture has stopped");
    }
  }

  private void handle(RawEvent event) throws IOException {
    EventHeaderV4 header = event.header();
    if (LoggedTable.holdsRows(header.getEventType())) {
      tables.onRows(event, found);
      return;
    }
    switch (header.getEventType()) {
      case TABLE_MAP -> tables.onTableMap(event.body(), found);
      case QUERY -> onQuery(event);
      case GTID, ANONYMOUS_GTID, GTID_TAGGED, MARIADB_GTID ->
          beginTransaction(header, event.body());
      case XID -> moveTo(header.getNextPosition());
      case XA_PREPARE -> prepared.prepare(event.body().get() != 0);
      case ROTATE -> rotate(event.body());
      case FORMAT_DESCRIPTION -> identifyFile(header.getTimestamp());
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
            position.file(), header.getNextPosition(), header.getTimestamp(), commitMillis),
        found);
  }

  private void beginTransaction(EventHeaderV4 header, ByteBuffer body) {
    moveTo(header.getPosition());
    tables.betweenTransactions();
    boolean exact =
        (header.getEventType() == EventType.GTID
                || header.getEventType() == EventType.ANONYMOUS_GTID)
            && body.limit() >= COMMIT_TIME_OFFSET + COMMIT_TIME_BYTES;
    // The top bit of the exact time is a flag. The header's time is in whole seconds.
    commitMillis =
        exact
            ? (RawEvents.littleEndian(body.position(COMMIT_TIME_OFFSET), COMMIT_TIME_BYTES)
                    & ~(1L << 55))
                / 1000
            : header.getTimestamp();
    followed.beforeTransaction(found);
  }

  /** Events inside a compressed transaction have no offset. */
  private void moveTo(long offset) {
    if (offset > position.offset()) {
      position = new CaptureState.Position(position.file(), offset, position.fileCreated());
    }
  }

  private void rotate(ByteBuffer body) {
    long offset = body.getLong();
    String file = UTF_8.decode(body).toString();
    if (!file.equals(position.file())) {
      position = new CaptureState.Position(file, offset, 0);
    }
  }

  private void identifyFile(long created) {
    if (position.fileCreated() != 0 && position.fileCreated() != created) {
      throw new PositionLost("the binlog was reset");
    }
    position = new CaptureState.Position(position.file(), position.offset(), created);
  }
}
