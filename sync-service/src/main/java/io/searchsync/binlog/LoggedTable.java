package io.searchsync.binlog;

import com.github.shyiko.mysql.binlog.event.EventType;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads one table's row events, and shows each changed row to whatever depends on the table.
 *
 * @param <C> what its listeners put their findings in
 */
public final class LoggedTable<C> {
  private static final int PARTIAL_JSON = 1;
  private static final int ID_AND_FLAGS_BYTES = 8;

  /** Something that depends on a table. An insert has no image before, and a delete none after. */
  @FunctionalInterface
  public interface RowListener<C> {
    void onRow(@Nullable RowImage before, @Nullable RowImage after, C collector);
  }

  private final RowImage before;
  private final RowImage after;
  private final List<RowListener<C>> listeners;
  private final int jsonBitmapBytes;

  public LoggedTable(ImageLayout layout, List<RowListener<C>> listeners) {
    before = new RowImage(layout);
    after = new RowImage(layout);
    this.listeners = listeners;
    jsonBitmapBytes = (layout.jsonColumns() + 7) / 8;
  }

  public static boolean holdsRows(EventType type) {
    return EventType.isRowMutation(type) || type == EventType.PARTIAL_UPDATE_ROWS_EVENT;
  }

  /** Where the first row lies in an event's body. */
  static int rowsStart(EventType type, ByteBuffer body) {
    int bitmapBytes = (readColumnCount(type, body) + 7) / 8;
    return body.position() + (EventType.isUpdate(type) ? 2 : 1) * bitmapBytes;
  }

  private static int readColumnCount(EventType type, ByteBuffer body) {
    body.position(ID_AND_FLAGS_BYTES);
    if (type != EventType.WRITE_ROWS
        && type != EventType.UPDATE_ROWS
        && type != EventType.DELETE_ROWS) {
      body.position(ID_AND_FLAGS_BYTES + Short.toUnsignedInt(body.getShort())); // Extra data.
    }
    return (int) RawEvents.packed(body);
  }

  public void read(EventType type, ByteBuffer in, C collector) {
    boolean partial = type == EventType.PARTIAL_UPDATE_ROWS_EVENT;
    boolean hasBefore = !EventType.isWrite(type);
    boolean hasAfter = !EventType.isDelete(type);
    int columns = readColumnCount(type, in);
    BitSet presentBefore = bitmap(in, hasBefore ? columns : 0);
    BitSet presentAfter = bitmap(in, hasAfter ? columns : 0);
    while (in.hasRemaining()) {
      if (hasBefore) {
        before.read(in, presentBefore);
      }
      if (partial && (RawEvents.packed(in) & PARTIAL_JSON) != 0) {
        // Says which JSON cells hold a difference. Those carry their length like any other.
        in.position(in.position() + jsonBitmapBytes);
      }
      if (hasAfter) {
        after.read(in, presentAfter);
      }
      for (RowListener<C> listener : listeners) {
        listener.onRow(hasBefore ? before : null, hasAfter ? after : null, collector);
      }
    }
    before.release();
    after.release();
  }

  private static BitSet bitmap(ByteBuffer in, int bits) {
    byte[] bytes = new byte[(bits + 7) / 8];
    in.get(bytes);
    return BitSet.valueOf(bytes).get(0, bits);
  }
}
