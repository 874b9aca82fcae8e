package io.searchsync.schema.value;

import java.util.Arrays;

/**
 * Writes a text as the array of its items, each without the spaces around it. Empty ones are left
 * out.
 */
public final class SplitText implements CellWriter {
  private final byte[] separator;
  private final CellWriter item;

  public SplitText(String separator, CellWriter item) {
    this.separator = JsonBuffer.bytes(separator);
    this.item = item;
  }

  @Override
  public void write(byte[] cell, JsonBuffer json) throws Misfit {
    json.put('[');
    int empty = json.length();
    for (int start = 0; start < cell.length; ) {
      int end = endOfItem(cell, start);
      int next = end + separator.length;
      while (start < end && isSpace(cell[start])) {
        start++;
      }
      while (start < end && isSpace(cell[end - 1])) {
        end--;
      }
      if (start < end) {
        item.write(
            Arrays.copyOfRange(cell, start, end), json.length() == empty ? json : json.put(','));
      }
      start = next;
    }
    json.put(']');
  }

  private int endOfItem(byte[] cell, int start) {
    for (int at = start; at + separator.length <= cell.length; at++) {
      if (Arrays.equals(cell, at, at + separator.length, separator, 0, separator.length)) {
        return at;
      }
    }
    return cell.length;
  }

  private static boolean isSpace(byte octet) {
    return octet >= 0 && octet <= ' ';
  }
}
