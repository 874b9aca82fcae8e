package io.searchsync.binlog;

import com.github.shyiko.mysql.binlog.event.EventType;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The events of MariaDB's log_bin_compress. Each is an ordinary event under another number, whose
 * statement or rows are deflated.
 */
@SuppressWarnings("ByteBufferBackingArray") // An event's buffer wraps its whole array.
final class MariaDbCompression {
  private MariaDbCompression() {}

  /** The type of the ordinary event, or null if this is not the number of a compressed one. */
  static @Nullable EventType typeOf(int number) {
    return switch (number) {
      case 165 -> EventType.QUERY;
      case 166 -> EventType.WRITE_ROWS;
      case 167 -> EventType.UPDATE_ROWS;
      case 168 -> EventType.DELETE_ROWS;
      case 169 -> EventType.EXT_WRITE_ROWS;
      case 170 -> EventType.EXT_UPDATE_ROWS;
      case 171 -> EventType.EXT_DELETE_ROWS;
      default -> null;
    };
  }

  /** The ordinary event, which is not whole if it would have more than {@code most} bytes. */
  static RawEvent inflate(RawEvent event, int most) throws IOException {
    ByteBuffer in = event.body();
    EventType type = event.header().getEventType();
    int plain =
        type == EventType.QUERY ? LoggedStatement.textStart(in) : LoggedTable.rowsStart(type, in);
    // A byte that ends in the size of the length, the inflated length, and a zlib stream.
    int lengthBytes = in.position(plain).get() & 7;
    long length = TemporalCells.bigEndian(in, lengthBytes);
    if (plain + length > most) {
      return new RawEvent(event.header(), in.rewind(), false);
    }
    ByteBuffer body = RawEvents.buffer(plain + (int) length).put(in.array(), 0, plain);
    try (var inflating =
        new InflaterInputStream(
            new ByteArrayInputStream(in.array(), in.position(), in.remaining()))) {
      if (inflating.readNBytes(body.array(), plain, (int) length) < length) {
        throw new EOFException("a compressed event is shorter than it says");
      }
    }
    return new RawEvent(event.header(), body.rewind(), true);
  }
}
