package io.searchsync.binlog;

import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.ServerException;
import com.github.shyiko.mysql.binlog.network.protocol.ErrorPacket;
import java.io.IOException;
import java.io.InputStream;

/**
 * The bytes of the binlog's events, out of the packets that carry them. The client library would
 * first join an event's packets in memory, and an event can have a gigabyte.
 */
final class BinlogPackets extends InputStream {
  /** A packet of this size is continued by the next, which may be empty. */
  private static final int FULL = 0xFF_FFFF;

  private static final int EVENT = 0;
  private static final int ERROR = 0xFF;

  private final ByteArrayInputStream socket;
  private int remaining;
  private boolean continued;

  /**
   * @param socket at the start of a packet
   */
  BinlogPackets(ByteArrayInputStream socket) {
    this.socket = socket;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    while (remaining == 0) {
      if (!openPacket()) {
        return -1;
      }
    }
    int count = Math.min(length, remaining);
    socket.fill(into, offset, count);
    remaining -= count;
    return count;
  }

  /** False at the end of the stream. */
  private boolean openPacket() throws IOException {
    if (socket.peek() == -1) {
      return false;
    }
    boolean opensEvent = !continued;
    remaining = socket.readInteger(3);
    var unusedSequenceNumber = socket.read();
    continued = remaining == FULL;
    if (!opensEvent) {
      return true;
    }
    int marker = socket.read();
    remaining--;
    if (marker == ERROR) {
      var error = new ErrorPacket(socket.read(remaining));
      throw new ServerException(error.getErrorMessage(), error.getErrorCode(), error.getSqlState());
    }
    return marker == EVENT;
  }
}
