package io.searchsync.binlog;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;

/** Where each cell of one row lies in its event. Reused from row to row. */
public final class RowImage {
  private static final int NULL = -1;
  private static final int ABSENT = -2;
  private static final byte[] NOTHING = {};

  final ImageLayout layout;
  private final int[] starts;
  private final int[] sizes;
  private byte[] bytes = NOTHING;

  RowImage(ImageLayout layout) {
    this.layout = layout;
    starts = new int[layout.columns()];
    sizes = new int[layout.columns()];
  }

  /**
   * @param present the columns that the event logs; all of them, unless a session has asked for
   *     less
   */
  @SuppressWarnings("ByteBufferBackingArray") // An event's buffer wraps its whole array.
  void read(ByteBuffer in, BitSet present) {
    bytes = in.array();
    int nullBits = in.position();
    in.position(nullBits + (present.cardinality() + 7) / 8);
    int logged = 0;
    for (int column = 0; column < sizes.length; column++) {
      if (!present.get(column)) {
        sizes[column] = ABSENT;
        continue;
      }
      if ((bytes[nullBits + logged / 8] & (1 << (logged % 8))) != 0) {
        sizes[column] = NULL;
      } else {
        sizes[column] = layout.readSize(column, in);
        starts[column] = in.position();
        in.position(starts[column] + sizes[column]);
      }
      logged++;
    }
  }

  /** Lets go of the event, or else each table would keep its last one in memory. */
  void release() {
    bytes = NOTHING;
  }

  public boolean has(int column) {
    return sizes[column] != ABSENT;
  }

  public boolean isNull(int column) {
    return sizes[column] == NULL;
  }

  public ByteBuffer cell(int column) {
    return ByteBuffer.wrap(bytes, starts[column], sizes[column]);
  }

  /**
   * Whether this image, the one after an update, may differ from {@code before}. A column left out
   * of it was not assigned.
   */
  boolean changed(int column, RowImage before) {
    int size = sizes[column];
    if (size == ABSENT) {
      return false;
    }
    return size != before.sizes[column]
        || (size > 0
            && !Arrays.equals(
                bytes,
                starts[column],
                starts[column] + size,
                before.bytes,
                before.starts[column],
                before.starts[column] + size));
  }

  public boolean changedAny(BitSet columns, RowImage before) {
    for (int column = columns.nextSetBit(0); column >= 0; column = columns.nextSetBit(column + 1)) {
      if (changed(column, before)) {
        return true;
      }
    }
    return false;
  }
}
