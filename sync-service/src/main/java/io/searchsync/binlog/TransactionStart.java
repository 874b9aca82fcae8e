package io.searchsync.binlog;

import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.GtidTaggedEventData;
import com.github.shyiko.mysql.binlog.event.MySqlGtid;
import com.github.shyiko.mysql.binlog.event.deserialization.GtidTaggedEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.searchsync.control.Gtids;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * What the event that opens a transaction says. Times are in epoch milliseconds.
 *
 * @param gtid empty for an anonymous transaction, and on MariaDB
 * @param loggedMillis when it committed on this server
 * @param committedMillis when it committed on the server where it began
 */
public record TransactionStart(
    Gtids gtid, boolean anonymous, long loggedMillis, long committedMillis) {
  private static final int TIMES_OFFSET = 42;
  private static final int TIME_BYTES = 7;

  /** In the first time: a second follows, since the transaction began elsewhere. */
  private static final long REPLICATED = 1L << 55;

  @SuppressWarnings("ByteBufferBackingArray") // An event's buffer wraps its whole array.
  public static TransactionStart of(RawEvent event) throws IOException {
    EventType type = event.header().getEventType();
    long inSeconds = event.header().getTimestamp();
    ByteBuffer body = event.body();
    if (type == EventType.MARIADB_GTID) {
      return new TransactionStart(Gtids.NONE, false, inSeconds, inSeconds);
    }
    if (type == EventType.GTID_TAGGED) {
      GtidTaggedEventData tagged =
          new GtidTaggedEventDataDeserializer().deserialize(new ByteArrayInputStream(body.array()));
      MySqlGtid id = tagged.getMySqlGtid();
      return timed(
          Gtids.of(id.getServerId(), id.getTag(), id.getTransactionId()),
          tagged.getImmediateCommitTimestamp(),
          tagged.getOriginalCommitTimestamp());
    }
    Gtids gtid =
        type == EventType.ANONYMOUS_GTID
            ? Gtids.NONE
            : Gtids.of(
                new UUID(Long.reverseBytes(body.getLong(1)), Long.reverseBytes(body.getLong(9))),
                null,
                body.getLong(17));
    if (body.limit() < TIMES_OFFSET + TIME_BYTES) {
      return timed(gtid, 1000 * inSeconds, 0); // MySQL 5.7 has only the header's time.
    }
    long logged = RawEvents.littleEndian(body.position(TIMES_OFFSET), TIME_BYTES);
    return timed(
        gtid,
        logged & ~REPLICATED,
        (logged & REPLICATED) == 0 ? 0 : RawEvents.littleEndian(body, TIME_BYTES));
  }

  /**
   * @param originalMicros 0 if it is the same, or not known
   */
  private static TransactionStart timed(Gtids gtid, long loggedMicros, long originalMicros) {
    return new TransactionStart(
        gtid,
        gtid.isEmpty(),
        loggedMicros / 1000,
        (originalMicros == 0 ? loggedMicros : originalMicros) / 1000);
  }
}
