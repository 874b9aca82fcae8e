package io.searchsync.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.shyiko.mysql.binlog.event.ByteArrayEventData;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.ChecksumType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventHeaderV4Deserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.RotateEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.TransactionPayloadEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the binlog into events and leaves their bodies as bytes, so that rows of unwatched tables
 * cost nothing.
 */
@SuppressWarnings("ByteBufferBackingArray") // An event's buffer wraps its whole array.
final class RawEvents extends EventDeserializer {
  private static final int CRC32_BYTES = 4;
  private static final int ZSTD = 0;

  private static final int STATUS_START = 13;
  private static final long STRICT_MODES = 3L << 21;

  /** A QUERY event, with more than the library keeps of it. */
  static final class Query extends QueryEventData {
    private static final long serialVersionUID = 1;

    /** Whether its session refuses a value that does not fit, rather than change it. */
    boolean strict;
  }

  private final EventHeaderV4Deserializer headers = new EventHeaderV4Deserializer();
  private int checksumBytes;

  /** What the server says at connect, which holds until the first file says otherwise. */
  @Override
  @SuppressWarnings("deprecation")
  public void setChecksumType(ChecksumType type) {
    checksumBytes = type.getLength();
  }

  @Override
  public @Nullable Event nextEvent(ByteArrayInputStream in) throws IOException {
    if (in.peek() == -1) {
      return null;
    }
    EventHeaderV4 header = headers.deserialize(in);
    int length = Math.toIntExact(header.getDataLength());
    byte[] body;
    if (header.getEventType() == EventType.FORMAT_DESCRIPTION) {
      body = in.read(length);
      checksumBytes = body[length - CRC32_BYTES - 1] == 0 ? 0 : CRC32_BYTES;
    } else {
      body = in.read(length - checksumBytes);
      var unused = in.read(checksumBytes);
    }
    if (header.getEventType() == EventType.ROTATE) { // The client itself follows these.
      return new Event(
          header, new RotateEventDataDeserializer().deserialize(new ByteArrayInputStream(body)));
    }
    if (header.getEventType() == EventType.QUERY) {
      return new Event(header, query(ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN)));
    }
    var data = new ByteArrayEventData();
    data.setData(body);
    return new Event(header, data);
  }

  /** The library's own decoder would read the text in the platform's character set. */
  private static Query query(ByteBuffer body) {
    int databaseLength = Byte.toUnsignedInt(body.get(8));
    int databaseStart = STATUS_START + Short.toUnsignedInt(body.getShort(11));
    int sqlStart = databaseStart + databaseLength + 1;
    var query = new Query();
    query.setExecutionTime(body.getInt(4));
    // The status variables open with the flags (code 0, four bytes) and sql_mode (code 1, eight).
    query.strict =
        databaseStart >= STATUS_START + 14
            && body.get(STATUS_START) == 0
            && body.get(STATUS_START + 5) == 1
            && (body.getLong(STATUS_START + 6) & STRICT_MODES) != 0;
    query.setDatabase(new String(body.array(), databaseStart, databaseLength, UTF_8));
    query.setSql(new String(body.array(), sqlStart, body.limit() - sqlStart, UTF_8));
    return query;
  }

  static ByteBuffer body(Event event) {
    return ByteBuffer.wrap(((ByteArrayEventData) event.getData()).getData())
        .order(ByteOrder.LITTLE_ENDIAN);
  }

  /**
   * Hands on the events of a compressed transaction one by one, since together they may not fit in
   * memory.
   */
  static void unwrap(ByteBuffer payload, Consumer<Event> listener) throws IOException {
    long compression = ZSTD;
    for (long field = packed(payload);
        field != TransactionPayloadEventDataDeserializer.OTW_PAYLOAD_HEADER_END_MARK;
        field = packed(payload)) {
      int next = (int) packed(payload) + payload.position();
      if (field == TransactionPayloadEventDataDeserializer.OTW_PAYLOAD_COMPRESSION_TYPE_FIELD) {
        compression = packed(payload);
      }
      payload.position(next);
    }
    InputStream stored =
        new java.io.ByteArrayInputStream(payload.array(), payload.position(), payload.remaining());
    try (var in =
        new ByteArrayInputStream(
            compression == ZSTD
                ? new BufferedInputStream(new ZstdInputStreamNoFinalizer(stored))
                : stored)) {
      var inner = new RawEvents();
      for (Event event = inner.nextEvent(in); event != null; event = inner.nextEvent(in)) {
        listener.accept(event);
      }
    }
  }

  /** MySQL's length-encoded integer. */
  static long packed(ByteBuffer in) {
    int first = Byte.toUnsignedInt(in.get());
    return switch (first) {
      case 252 -> littleEndian(in, 2);
      case 253 -> littleEndian(in, 3);
      case 254 -> in.getLong();
      default -> first;
    };
  }

  static long littleEndian(ByteBuffer in, int bytes) {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= Byte.toUnsignedLong(in.get()) << (8 * i);
    }
    return value;
  }
}
