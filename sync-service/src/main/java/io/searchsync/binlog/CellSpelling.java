package io.searchsync.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.Column;
import io.searchsync.source.Pools;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.Set;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/**
 * Spells a cell of a row image exactly as the reader spells that value in ids, routing and links.
 */
public final class CellSpelling {
  private static final Set<String> UTF_8_CHARSETS = Set.of("utf8mb4", "utf8mb3", "utf8", "ascii");
  private static final Set<String> NOT_ASCII_BASED =
      Set.of("ucs2", "utf16", "utf16le", "utf32", "swe7");

  /**
   * @param conversion SQL that turns the hex digits, its one parameter, into text
   */
  private record Encoded(String conversion, String hex) {}

  private final BinaryOperator<String> server;
  private final Cache<Encoded, String> converted =
      Caffeine.newBuilder()
          .maximumWeight(2_000_000)
          .weigher((Encoded key, String text) -> 50 + key.hex().length())
          .executor(Runnable::run)
          .build();

  /**
   * @param server gives the value of an SQL expression for its one parameter, or throws
   */
  public CellSpelling(BinaryOperator<String> server) {
    this.server = server;
  }

  /** The cell must be present and not NULL. */
  public String of(Column column, RowImage image) {
    ByteBuffer cell = image.cell(column.position());
    int meta = image.layout.metadata(column.position());
    return switch (column.kind()) {
      case INTEGER -> integer(cell, column.unsigned());
      case DECIMAL ->
          AbstractRowsEventDataDeserializer.asBigDecimal(meta & 0xFF, meta >> 8, bytes(cell))
              .setScale(meta >> 8)
              .toPlainString();
      // Adding zero turns -0 into 0, as the reader does.
      case FLOAT -> Float.toString(cell.order(ByteOrder.LITTLE_ENDIAN).getFloat() + 0f);
      case DOUBLE -> Double.toString(cell.order(ByteOrder.LITTLE_ENDIAN).getDouble() + 0d);
      case BIT -> Long.toUnsignedString(TemporalCells.bigEndian(cell, cell.remaining()));
      case YEAR -> TemporalCells.year(cell);
      case DATE -> TemporalCells.date(cell);
      case DATETIME -> TemporalCells.dateTime(cell, meta);
      case TIMESTAMP -> TemporalCells.timestamp(cell, meta);
      case TIME -> TemporalCells.time(cell, meta);
      case ENUM -> label(column, (int) RawEvents.littleEndian(cell, cell.remaining()));
      case SET ->
          BitSet.valueOf(cell).stream()
              .mapToObj(column.labels()::get)
              .collect(Collectors.joining(","));
      case TEXT -> text(column, bytes(cell));
      // The binlog drops the zeros at the end of a BINARY(n).
      case BINARY ->
          HexFormat.of()
              .formatHex(
                  column.dataType().equals("binary")
                      ? Arrays.copyOf(bytes(cell), meta)
                      : bytes(cell));
      case OTHER ->
          mariaDbType(
              column.dataType(), HexFormat.of().formatHex(Arrays.copyOf(bytes(cell), meta)));
      case JSON, GEOMETRY ->
          throw new IllegalArgumentException(
              "column %s cannot serve as a key".formatted(column.name()));
    };
  }

  private static String integer(ByteBuffer cell, boolean unsigned) {
    int spareBits = Long.SIZE - 8 * cell.remaining();
    long value = RawEvents.littleEndian(cell, cell.remaining());
    return unsigned
        ? Long.toUnsignedString(value)
        : Long.toString((value << spareBits) >> spareBits);
  }

  private static String label(Column column, int ordinal) {
    return ordinal == 0 ? "" : column.labels().get(ordinal - 1);
  }

  private String text(Column column, byte[] bytes) {
    String charset = requireNonNull(column.charset());
    if (UTF_8_CHARSETS.contains(charset)
        || (isAscii(bytes) && !NOT_ASCII_BASED.contains(charset))) {
      return new String(bytes, UTF_8);
    }
    // Java's tables for latin1, gbk and others differ from MySQL's in places, and the reader sees
    // MySQL's.
    String conversion = "CONVERT(CONVERT(UNHEX(?) USING " + Sql.quote(charset) + ") USING utf8mb4)";
    return converted.get(new Encoded(conversion, HexFormat.of().formatHex(bytes)), this::convert);
  }

  private String mariaDbType(String type, String hex) {
    return switch (type) {
      case "uuid" ->
          new UUID(
                  HexFormat.fromHexDigitsToLong(hex, 0, 16),
                  HexFormat.fromHexDigitsToLong(hex, 16, 32))
              .toString();
      case "inet4", "inet6" ->
          converted.get(new Encoded("CAST(UNHEX(?) AS " + type + ")", hex), this::convert);
      default -> throw new IllegalArgumentException("the type " + type + " cannot serve as a key");
    };
  }

  private String convert(Encoded encoded) {
    return server.apply(encoded.conversion(), encoded.hex());
  }

  /** With the help of the server that wrote the binlog. */
  public static CellSpelling asking(Pools pools) {
    return new CellSpelling(
        (conversion, hex) ->
            pools
                .ask("SELECT " + conversion)
                .param(hex)
                .query(String.class)
                .optional()
                .orElseThrow(
                    () ->
                        new IllegalArgumentException(
                            "text that is not valid in its character set")));
  }

  private static boolean isAscii(byte[] bytes) {
    for (byte b : bytes) {
      if (b < 0) {
        return false;
      }
    }
    return true;
  }

  private static byte[] bytes(ByteBuffer cell) {
    byte[] bytes = new byte[cell.remaining()];
    cell.get(bytes);
    return bytes;
  }
}
