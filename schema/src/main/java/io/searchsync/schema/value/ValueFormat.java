package io.searchsync.schema.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import tools.jackson.core.io.NumberOutput;

/** The spellings that take every value of their type. {@link ValueFit} chooses among them. */
public enum ValueFormat implements CellWriter {
  AS_IS,
  BOOLEAN,
  WIDE_DECIMAL,
  FLOAT,
  STRING,
  BASE64,
  LABELS,
  JSON_TEXT;

  /**
   * Every decimal of this many digits survives a double, which the index passes numbers through.
   */
  public static final int DOUBLE_DIGITS = 15;

  private static final byte[] TRUE = JsonBuffer.bytes("true");
  private static final byte[] FALSE = JsonBuffer.bytes("false");

  @Override
  public void write(byte[] cell, JsonBuffer json) {
    switch (this) {
      case AS_IS -> json.put(cell);
      case STRING -> json.string(cell);
      case BOOLEAN -> json.put(significantDigits(cell) > 0 ? TRUE : FALSE);
      case WIDE_DECIMAL -> {
        if (significantDigits(cell) > DOUBLE_DIGITS) {
          json.string(cell);
        } else {
          json.put(cell);
        }
      }
      // Jackson's digits are the shortest on every JDK, so an upgrade changes no checksum.
      case FLOAT ->
          json.put(
              JsonBuffer.bytes(
                  NumberOutput.toString(
                      (float) Double.parseDouble(new String(cell, UTF_8)), true)));
      case BASE64 -> json.put('"').put(Base64.getEncoder().encode(cell)).put('"');
      case LABELS -> labels(cell, json);
      case JSON_TEXT -> oneLine(cell, json);
    }
  }

  /** The digits from the first that is not zero to the last. */
  private static int significantDigits(byte[] number) {
    int digits = 0;
    int significant = 0;
    for (byte b : number) {
      if (b >= '1' && b <= '9') {
        significant = ++digits;
      } else if (b == '0' && digits > 0) {
        digits++;
      }
    }
    return significant;
  }

  /** MariaDB keeps JSON as it was written, and a line break would end the bulk request's item. */
  private static void oneLine(byte[] cell, JsonBuffer json) {
    for (byte b : cell) {
      json.put(b == '\n' || b == '\r' ? ' ' : (char) (b & 0xFF));
    }
  }

  private static void labels(byte[] cell, JsonBuffer json) {
    json.put('[');
    int start = 0;
    for (int i = 0; i < cell.length; i++) {
      if (cell[i] == ',') {
        json.string(cell, start, i).put(',');
        start = i + 1;
      }
    }
    if (cell.length > 0) {
      json.string(cell, start, cell.length);
    }
    json.put(']');
  }
}
