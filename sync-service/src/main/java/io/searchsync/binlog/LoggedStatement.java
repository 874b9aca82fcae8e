package io.searchsync.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.CharsetMapping;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a QUERY event holds.
 *
 * @param readings its text. A session's own statement is in that session's character set, and one
 *     that the server has rewritten may be in UTF-8. Nothing says which, so there is a reading for
 *     each in which the bytes are valid.
 * @param database the session's default
 * @param strict whether the session refuses a value that does not fit, rather than change it
 */
@SuppressWarnings("ByteBufferBackingArray") // An event's buffer wraps its whole array.
public record LoggedStatement(List<String> readings, String database, boolean strict, int seconds) {
  private static final int STATUS_START = 13;
  private static final long STRICT_MODES = 3L << 21;

  // The status variables that servers write first, by their codes.
  private static final int FLAGS = 0;
  private static final int SQL_MODE = 1;
  private static final int AUTO_INCREMENT = 3;
  private static final int CHARSETS = 4;
  private static final int CATALOG = 6;

  /** MariaDB numbers a NO PAD collation by adding this to the ordinary one's id. */
  private static final int NO_PAD = 1024;

  public static LoggedStatement of(ByteBuffer body) {
    int databaseStart = databaseStart(body);
    int textStart = textStart(body);
    boolean strict = false;
    Charset charset = UTF_8;
    for (int at = STATUS_START; at < databaseStart; ) {
      int code = body.get(at++);
      if (code == SQL_MODE) {
        strict = (body.getLong(at) & STRICT_MODES) != 0;
      } else if (code == CHARSETS) {
        charset = charset(Short.toUnsignedInt(body.getShort(at)));
      }
      at =
          switch (code) {
            case FLAGS, AUTO_INCREMENT -> at + 4;
            case SQL_MODE -> at + 8;
            case CATALOG -> at + 1 + Byte.toUnsignedInt(body.get(at));
            default -> databaseStart;
          };
    }
    return new LoggedStatement(
        readings(body.slice(textStart, body.limit() - textStart), charset),
        new String(body.array(), databaseStart, textStart - 1 - databaseStart, UTF_8),
        strict,
        body.getInt(4));
  }

  static int textStart(ByteBuffer body) {
    return databaseStart(body) + Byte.toUnsignedInt(body.get(8)) + 1;
  }

  private static int databaseStart(ByteBuffer body) {
    return STATUS_START + Short.toUnsignedInt(body.getShort(11));
  }

  private static Charset charset(int collation) {
    String name =
        CharsetMapping.getStaticJavaEncodingForCollationIndex(
            collation < 2 * NO_PAD ? collation % NO_PAD : collation);
    return name != null && Charset.isSupported(name) ? Charset.forName(name) : UTF_8;
  }

  private static List<String> readings(ByteBuffer text, Charset session) {
    List<String> valid =
        Stream.of(session, UTF_8)
            .distinct()
            .flatMap(each -> ifValid(text, each))
            .distinct()
            .toList();
    // A binary literal need not be valid in any.
    return valid.isEmpty() ? List.of(session.decode(text).toString()) : valid;
  }

  private static Stream<String> ifValid(ByteBuffer text, Charset charset) {
    try {
      return Stream.of(charset.newDecoder().decode(text.duplicate()).toString());
    } catch (CharacterCodingException e) {
      return Stream.empty();
    }
  }
}
