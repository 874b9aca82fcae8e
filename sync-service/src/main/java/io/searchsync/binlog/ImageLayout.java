package io.searchsync.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import io.searchsync.schema.catalog.ColumnKind;
import io.searchsync.schema.catalog.Table;
import io.searchsync.schema.catalog.TableName;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;

/**
 * How a table's cells lie in a row image, from its TABLE_MAP event. The binlog gives types by
 * position, and no names.
 */
public final class ImageLayout {
  private static final int[] DIGIT_BYTES = {0, 1, 1, 2, 2, 3, 3, 4, 4};

  private final ColumnType[] types;
  private final int[] metadata;

  /** A cell's size, or minus the size of the length that comes before it. */
  private final int[] sizes;

  public ImageLayout(byte[] tableMap) throws IOException {
    TableMapEventData map =
        new TableMapEventDataDeserializer()
            .deserialize(new ByteArrayInputStream(withoutOptionalPart(tableMap)));
    metadata = map.getColumnMetadata();
    types = new ColumnType[metadata.length];
    sizes = new int[metadata.length];
    for (int i = 0; i < types.length; i++) {
      types[i] = type(Byte.toUnsignedInt(map.getColumnTypes()[i]));
      if (types[i] == ColumnType.STRING) {
        // The real type is in the high byte, two bits of which extend the length.
        int high = metadata[i] >> 8;
        types[i] = type(high | 0x30);
        metadata[i] = (metadata[i] & 0xFF) | (((high & 0x30) ^ 0x30) << 4);
      }
      sizes[i] = size(types[i], metadata[i]);
    }
  }

  /** Reads the names that open a TABLE_MAP event, after the table's id. */
  public static TableName readName(ByteBuffer tableMap) {
    tableMap.position(8);
    return new TableName(readIdentifier(tableMap), readIdentifier(tableMap));
  }

  private static String readIdentifier(ByteBuffer in) {
    byte[] text = new byte[Byte.toUnsignedInt(in.get())];
    in.get(text).get();
    return new String(text, UTF_8);
  }

  /** Nothing in the optional metadata is needed, and servers differ in it. */
  private static byte[] withoutOptionalPart(byte[] tableMap) {
    ByteBuffer in = ByteBuffer.wrap(tableMap).order(ByteOrder.LITTLE_ENDIAN);
    var unused = readName(in);
    int columns = (int) RawEvents.packed(in);
    in.position(in.position() + columns);
    int metadataBytes = (int) RawEvents.packed(in);
    return Arrays.copyOf(tableMap, in.position() + metadataBytes + (columns + 7) / 8);
  }

  private static ColumnType type(int code) {
    ColumnType type = ColumnType.byCode(code);
    if (type == null) {
      throw new IllegalArgumentException("a column of the unknown type " + code);
    }
    return type;
  }

  private static int size(ColumnType type, int meta) {
    return switch (type) {
      case TINY, YEAR -> 1;
      case SHORT -> 2;
      case INT24, DATE, NEWDATE -> 3;
      case LONG, FLOAT -> 4;
      case LONGLONG, DOUBLE -> 8;
      case TIME_V2 -> 3 + (meta + 1) / 2;
      case TIMESTAMP_V2 -> 4 + (meta + 1) / 2;
      case DATETIME_V2 -> 5 + (meta + 1) / 2;
      case BIT -> (meta >> 8) + ((meta & 0xFF) > 0 ? 1 : 0);
      case NEWDECIMAL -> digitBytes((meta & 0xFF) - (meta >> 8)) + digitBytes(meta >> 8);
      case ENUM, SET -> meta;
      case STRING, VARCHAR, VAR_STRING -> meta < 256 ? -1 : -2;
      case BLOB, JSON, GEOMETRY, VECTOR -> -meta;
      default -> throw new IllegalArgumentException("a column in the old format " + type);
    };
  }

  private static int digitBytes(int digits) {
    return digits / 9 * 4 + DIGIT_BYTES[digits % 9];
  }

  public int columns() {
    return types.length;
  }

  int jsonColumns() {
    return Collections.frequency(Arrays.asList(types), ColumnType.JSON);
  }

  int metadata(int column) {
    return metadata[column];
  }

  /** Moves past the cell's length, if it has one, and gives its size. */
  int readSize(int column, ByteBuffer in) {
    return sizes[column] >= 0 ? sizes[column] : (int) RawEvents.littleEndian(in, -sizes[column]);
  }

  /**
   * Whether the catalog's columns can be the ones at these positions. A server may add hidden ones
   * at the end.
   */
  public boolean fits(Table table) {
    return table.columns().size() <= types.length
        && table.columns().stream()
            .allMatch(column -> fits(column.kind(), types[column.position()]));
  }

  private static boolean fits(ColumnKind kind, ColumnType type) {
    return switch (type) {
      case TINY, SHORT, INT24, LONG, LONGLONG -> kind == ColumnKind.INTEGER;
      case NEWDECIMAL -> kind == ColumnKind.DECIMAL;
      case FLOAT -> kind == ColumnKind.FLOAT;
      case DOUBLE -> kind == ColumnKind.DOUBLE;
      case BIT -> kind == ColumnKind.BIT;
      case YEAR -> kind == ColumnKind.YEAR;
      case DATE, NEWDATE -> kind == ColumnKind.DATE;
      case DATETIME_V2 -> kind == ColumnKind.DATETIME;
      case TIMESTAMP_V2 -> kind == ColumnKind.TIMESTAMP;
      case TIME_V2 -> kind == ColumnKind.TIME;
      case ENUM -> kind == ColumnKind.ENUM;
      case SET -> kind == ColumnKind.SET;
      case GEOMETRY -> kind == ColumnKind.GEOMETRY;
      default ->
          kind == ColumnKind.TEXT
              || kind == ColumnKind.BINARY
              || kind == ColumnKind.JSON
              || kind == ColumnKind.OTHER;
    };
  }
}
