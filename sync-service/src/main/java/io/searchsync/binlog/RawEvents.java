package io.searchsync.binlog;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.TransactionPayloadEventDataDeserializer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * Cuts the binlog into events and leaves their bodies as bytes, so that rows of unwatched tables
 * cost nothing. It holds one event at a time, and of a very large one only the beginning.
 */
@SuppressWarnings("ByteBufferBackingArray") // An event's buffer wraps its whole array.
public final class RawEvents {
  /** Takes each event in turn. */
  @FunctionalInterface
  public interface Listener {
    void accept(RawEvent event) throws IOException;
  }

  private static final int HEADER_BYTES = 19;
  private static final int CRC32_BYTES = 4;
  private static final int ZSTD = 0;

  /** Enough to tell which table an event is about. */
  private static final int BEGINNING_BYTES = 4096;

  /** A statement takes several times its size once it is text. */
  private static final int TEXT_FACTOR = 4;

  private final int largest;
  private final Listener listener;
  private final Runnable onProgress;
  private int checksumBytes;

  /**
   * @param largest the size of the largest body that is read whole
   * @param checksumBytes what ends each event, until a file says otherwise
   * @param onProgress called again and again while a large event is passed over
   */
  RawEvents(int largest, int checksumBytes, Listener listener, Runnable onProgress) {
    this.largest = largest;
    this.checksumBytes = checksumBytes;
    this.listener = listener;
    this.onProgress = onProgress;
  }

  void readAll(InputStream in) throws IOException {
    while (readOne(in)) {}
  }

  /** False at the end of the stream. */
  boolean readOne(InputStream in) throws IOException {
    ByteBuffer fields = buffer(HEADER_BYTES);
    if (in.readNBytes(fields.array(), 0, HEADER_BYTES) < HEADER_BYTES) {
      return false;
    }
    var header = new EventHeaderV4();
    header.setTimestamp(1000 * littleEndian(fields, 4));
    int number = Byte.toUnsignedInt(fields.get());
    EventType inflated = MariaDbCompression.typeOf(number);
    EventType type =
        inflated != null
            ? inflated
            : Objects.requireNonNullElse(EventType.byEventNumber(number), EventType.UNKNOWN);
    header.setEventType(type);
    header.setServerId(littleEndian(fields, 4));
    header.setEventLength(littleEndian(fields, 4));
    header.setNextPosition(littleEndian(fields, 4));
    header.setFlags((int) littleEndian(fields, 2));

    long length = header.getEventLength() - HEADER_BYTES;
    if (type == EventType.FORMAT_DESCRIPTION) {
      ByteBuffer body = read(in, (int) length);
      checksumBytes = body.get(body.limit() - CRC32_BYTES - 1) == 0 ? 0 : CRC32_BYTES;
      listener.accept(new RawEvent(header, body, true));
      return true;
    }
    var body = new Stretch(in, length - checksumBytes);
    int most = type == EventType.QUERY ? largest / TEXT_FACTOR : largest;
    if (type == EventType.TRANSACTION_PAYLOAD) {
      unwrap(body);
      listener.accept(new RawEvent(header, buffer(0), true)); // Only it tells where they end.
    } else if (body.remaining > most) {
      listener.accept(new RawEvent(header, read(body, Math.min(most, BEGINNING_BYTES)), false));
    } else {
      var event = new RawEvent(header, read(body, (int) body.remaining), true);
      listener.accept(inflated == null ? event : MariaDbCompression.inflate(event, most));
    }
    for (long rest = body.remaining + checksumBytes; rest > 0; rest -= BEGINNING_BYTES) {
      var unused = read(in, (int) Math.min(rest, BEGINNING_BYTES));
      if (rest > BEGINNING_BYTES) {
        onProgress.run();
      }
    }
    return true;
  }

  /** Hands on the events of a compressed transaction as they arrive. */
  private void unwrap(InputStream payload) throws IOException {
    long compression = ZSTD;
    // Each field is its type, its length and a number. The first two take one byte each.
    for (int field = read(payload, 1).get();
        field != TransactionPayloadEventDataDeserializer.OTW_PAYLOAD_HEADER_END_MARK;
        field = read(payload, 1).get()) {
      ByteBuffer value = read(payload, Byte.toUnsignedInt(read(payload, 1).get()));
      if (field == TransactionPayloadEventDataDeserializer.OTW_PAYLOAD_COMPRESSION_TYPE_FIELD) {
        compression = packed(value);
      }
    }
    try (InputStream in =
        compression == ZSTD
            ? new BufferedInputStream(new ZstdInputStreamNoFinalizer(payload))
            : payload) {
      new RawEvents(largest, 0, listener, onProgress).readAll(in);
    }
  }

  private static ByteBuffer read(InputStream in, int length) throws IOException {
    ByteBuffer bytes = buffer(length);
    if (in.readNBytes(bytes.array(), 0, length) < length) {
      throw new EOFException("the stream ended inside an event");
    }
    return bytes;
  }

  static ByteBuffer buffer(int length) {
    return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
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

  public static long littleEndian(ByteBuffer in, int bytes) {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= Byte.toUnsignedLong(in.get()) << (8 * i);
    }
    return value;
  }

  /** The next so many bytes of a stream. Closing it leaves that stream open. */
  private static final class Stretch extends InputStream {
    private final InputStream in;
    private long remaining;

    Stretch(InputStream in, long length) {
      this.in = in;
      remaining = length;
    }

    @Override
    public int read() throws IOException {
      return remaining == 0 ? -1 : Byte.toUnsignedInt(RawEvents.read(this, 1).get());
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = remaining == 0 ? -1 : in.read(into, offset, (int) Math.min(length, remaining));
      remaining -= Math.max(0, count);
      return count;
    }
  }
}
