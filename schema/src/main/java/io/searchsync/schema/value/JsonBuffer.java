package io.searchsync.schema.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import tools.jackson.core.io.NumberOutput;

/** A growing buffer of JSON that takes MySQL's UTF-8 without decoding it. */
public final class JsonBuffer {
  public static final byte[] NULL = bytes("null");
  private static final byte[] HEX = bytes("0123456789abcdef");
  private static final byte[] REPLACEMENT = bytes("\\ufffd");
  private static final byte SURROGATE_LEAD = (byte) 0xED;

  private byte[] bytes = new byte[32];
  private int length;

  public static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  /** The text before a member's value. */
  public static byte[] member(char before, String name) {
    return new JsonBuffer().put(before).string(bytes(name)).put(':').toArray();
  }

  public byte[] array() {
    return bytes;
  }

  public int length() {
    return length;
  }

  public void clear() {
    length = 0;
  }

  public void dropLast() {
    length--;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, length);
  }

  public JsonBuffer put(char octet) {
    reserve(1);
    bytes[length++] = (byte) octet;
    return this;
  }

  public JsonBuffer put(byte[] source) {
    return put(source, 0, source.length);
  }

  public JsonBuffer put(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, bytes, length, to - from);
    length += to - from;
    return this;
  }

  public JsonBuffer number(long value) {
    reserve(20);
    length = NumberOutput.outputLong(value, bytes, length);
    return this;
  }

  public JsonBuffer string(byte[] utf8) {
    return string(utf8, 0, utf8.length);
  }

  public JsonBuffer string(byte[] utf8, int from, int to) {
    reserve(to - from + 2);
    put('"');
    int copied = from;
    int at = from;
    while (at < to) {
      byte b = utf8[at++];
      if (b == '"' || b == '\\' || (b & 0xE0) == 0) {
        put(utf8, copied, at - 1).escape(b);
        copied = at;
      } else if (b == SURROGATE_LEAD && at + 1 < to && (utf8[at] & 0xE0) == 0xA0) {
        // MySQL stores lone surrogates, which are not UTF-8, and the index would refuse them.
        put(utf8, copied, at - 1).put(REPLACEMENT);
        at += 2;
        copied = at;
      }
    }
    return put(utf8, copied, to).put('"');
  }

  private void escape(byte b) {
    put('\\');
    switch (b) {
      case '"', '\\' -> put((char) b);
      case '\n' -> put('n');
      case '\r' -> put('r');
      case '\t' -> put('t');
      default -> put('u').put('0').put('0').put((char) HEX[b >> 4]).put((char) HEX[b & 15]);
    }
  }

  private void reserve(int more) {
    if (length + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(length + more + 64, length + length / 2));
    }
  }
}
