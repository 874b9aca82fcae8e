package io.searchsync.schema.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Writers for types of which only some values fit a mapping. No message repeats a value. */
public final class CheckedValues {
  private static final JsonFactory JSON = new JsonFactory();

  /** The index refuses a longer number, and parsing one is slow. */
  private static final int LONGEST_NUMBER = 1000;

  private CheckedValues() {}

  /** Passes on bytes that are UTF-8. BINARY(n) fills a shorter value up with zeros. */
  public static CellWriter utf8(CellWriter text, boolean padded) {
    return (cell, json) -> {
      int length = cell.length;
      while (padded && length > 0 && cell[length - 1] == 0) {
        length--;
      }
      decode(cell);
      text.write(length == cell.length ? cell : Arrays.copyOf(cell, length), json);
    };
  }

  /** The index would cut a fraction off, and searches would miss the value. */
  public static CellWriter wholeNumbers(CellWriter writer) {
    return (cell, json) -> {
      // JSON and SET may hold several numbers.
      for (String number : new String(cell, ISO_8859_1).split("[\\[\\],\"\\s]", -1)) {
        if (hasFraction(number)) {
          throw new Misfit(
              "has a fraction, which its mapping would cut off. Map it as double, or round it with `sql`.");
        }
      }
      writer.write(cell, json);
    };
  }

  /** Text that holds one JSON value. Anything more would become a part of the document. */
  public static void parsed(byte[] cell, JsonBuffer json) throws Misfit {
    String text = decode(cell);
    if (text.isBlank()) {
      json.put(JsonBuffer.NULL);
    } else if (isOneValue(text)) {
      ValueFormat.JSON_TEXT.write(cell, json);
    } else {
      throw new Misfit("is not JSON, which its mapping needs. Mend the row, or map it as text.");
    }
  }

  /** JSON as text: a mapping reads plain values and arrays of them, but no object. */
  public static void objectsAsText(byte[] cell, JsonBuffer json) {
    (holdsObject(cell) ? ValueFormat.STRING : ValueFormat.JSON_TEXT).write(cell, json);
  }

  private static boolean holdsObject(byte[] json) {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), json)) {
      JsonToken token = parser.nextToken();
      while (token != null && token != JsonToken.START_OBJECT) {
        token = parser.nextToken();
      }
      return token != null;
    } catch (JacksonException e) {
      return true; // Past the parser's limits, and so past the index's. As text it is taken.
    }
  }

  private static boolean isOneValue(String text) {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), text)) {
      parser.nextToken();
      parser.skipChildren();
      return parser.nextToken() == null;
    } catch (JacksonException e) {
      return false;
    }
  }

  private static boolean hasFraction(String text) {
    if ((text.indexOf('.') < 0 && text.indexOf('-') < 1) || text.length() > LONGEST_NUMBER) {
      return false;
    }
    try {
      return new BigDecimal(text).stripTrailingZeros().scale() > 0;
    } catch (NumberFormatException | ArithmeticException e) {
      return false; // No number at all, which the index refuses or is told to ignore.
    }
  }

  private static String decode(byte[] cell) throws Misfit {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(cell)).toString();
    } catch (CharacterCodingException e) {
      throw new Misfit(
          "holds bytes that are not UTF-8 text. Mend the row, or spell them with `sql`: HEX, TO_BASE64, BIN_TO_UUID, INET6_NTOA or CONVERT ... USING.");
    }
  }
}
