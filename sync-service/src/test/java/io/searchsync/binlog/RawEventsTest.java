package io.searchsync.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.ServerException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From the bytes of the connection to events. */
@SuppressWarnings("ByteBufferBackingArray")
class RawEventsTest {
  private static final int LARGEST = 100_000;
  private static final int FULL_PACKET = 0xFF_FFFF;
  private static final int CHECKSUM = 4;
  private static final int QUERY = 2;
  private static final int XID = 16;
  private static final int ROWS = 30;
  private static final int PAYLOAD = 40;
  private static final int COMPRESSED_QUERY = 165;

  /** Around the size at which an event's last packet is an empty one. */
  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 1})
  void largeEventIsPassedOverAndTheNextIsRead(int beyondPacket) throws IOException {
    byte[] large = random(FULL_PACKET - 1 - 19 - CHECKSUM + beyondPacket);
    List<RawEvent> events = read(event(ROWS, large, CHECKSUM), event(XID, random(8), CHECKSUM));

    assertThat(events).map(RawEvent::whole).containsExactly(false, true);
    assertThat(events.get(0).body().array()).isEqualTo(Arrays.copyOf(large, 4096));
    assertThat(events.get(1).body().array()).isEqualTo(random(8));
  }

  @Test
  void compressedTransactionOfAnySizeGivesItsEvents() throws IOException {
    byte[] inner =
        join(
            event(ROWS, random(LARGEST), 0),
            event(ROWS, random(LARGEST + 1), 0),
            event(XID, random(8), 0));
    byte[] payload = join(new byte[] {2, 1, 0, 0}, Zstd.compress(inner));
    List<RawEvent> events =
        read(event(PAYLOAD, payload, CHECKSUM), event(XID, random(8), CHECKSUM));

    assertThat(events).map(RawEvent::whole).containsExactly(true, false, true, true, true);
    assertThat(events.get(3).header().getEventType().name()).isEqualTo("TRANSACTION_PAYLOAD");
    assertThat(events.get(0).body().array()).isEqualTo(random(LARGEST));
  }

  @Test
  void mariaDbsCompressedStatementIsInflatedIfItFits() throws IOException {
    List<RawEvent> events = read(compressed("TRUNCATE t"), compressed(" ".repeat(LARGEST)));

    assertThat(events).map(RawEvent::whole).containsExactly(true, false);
    assertThat(LoggedStatement.of(events.get(0).body()).readings()).containsExactly("TRUNCATE t");
  }

  /** In GBK the second byte of the first name is a backtick. */
  @ParameterizedTest
  @CsvSource({
    "28, GBK, 乣",
    "8, windows-1252, café",
    "1032, windows-1252, café",
    "28, UTF-8, 耳",
    "63, UTF-8, 耳",
    "2304, UTF-8, 耳"
  })
  void statementIsReadInItsCharacterSet(int collation, Charset bytes, String table)
      throws IOException {
    String sql = "DROP TABLE `" + table + "`";
    RawEvent event = read(event(QUERY, query(collation, sql.getBytes(bytes)), CHECKSUM)).get(0);

    assertThat(LoggedStatement.of(event.body()).readings()).contains(sql);
    assertThat(LoggedStatement.of(event.body()).database()).isEqualTo("shop");
  }

  @Test
  void serversErrorKeepsItsCode() {
    byte[] packet = {7, 0, 0, 1, -1, (byte) 0xD4, 4, 'g', 'o', 'n', 'e'};
    assertThatThrownBy(() -> new BinlogPackets(new ByteArrayInputStream(packet)).read())
        .isInstanceOfSatisfying(
            ServerException.class, e -> assertThat(e.getErrorCode()).isEqualTo(1236));
  }

  private static List<RawEvent> read(byte[]... events) throws IOException {
    var wire = new ByteArrayOutputStream();
    for (byte[] event : events) {
      byte[] marked = join(new byte[1], event);
      for (int from = 0; from <= marked.length; from += FULL_PACKET) {
        int length = Math.min(FULL_PACKET, marked.length - from);
        wire.writeBytes(RawEvents.buffer(4).putInt(length).array());
        wire.write(marked, from, length);
      }
    }
    var read = new ArrayList<RawEvent>();
    new RawEvents(LARGEST, CHECKSUM, read::add, () -> {})
        .readAll(new BinlogPackets(new ByteArrayInputStream(wire.toByteArray())));
    return read;
  }

  private static byte[] event(int type, byte[] body, int checksum) {
    ByteBuffer event = RawEvents.buffer(19 + body.length + checksum);
    return event.put(4, (byte) type).putInt(9, event.limit()).put(19, body).array();
  }

  /** With the status variables for the catalog and the character sets. */
  private static byte[] query(int collation, byte[] text) {
    ByteBuffer head = RawEvents.buffer(13 + 12).put(8, (byte) 4).putShort(11, (short) 12);
    head.put(13, new byte[] {6, 3, 's', 't', 'd', 4}).putShort(19, (short) collation);
    return join(head.array(), "shop\0".getBytes(UTF_8), text);
  }

  private static byte[] compressed(String sql) throws IOException {
    var text = new ByteArrayOutputStream();
    text.writeBytes(ByteBuffer.allocate(5).put((byte) 0x84).putInt(sql.length()).array());
    try (var deflating = new DeflaterOutputStream(text)) {
      deflating.write(sql.getBytes(UTF_8));
    }
    return event(COMPRESSED_QUERY, query(45, text.toByteArray()), CHECKSUM);
  }

  private static byte[] random(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  private static byte[] join(byte[]... parts) {
    var joined = new ByteArrayOutputStream();
    Arrays.stream(parts).forEach(joined::writeBytes);
    return joined.toByteArray();
  }
}
