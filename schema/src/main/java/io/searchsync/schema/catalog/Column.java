package io.searchsync.schema.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column as the server describes it.
 *
 * @param position from 0, among all columns, invisible and generated ones too
 * @param dataType such as {@code varchar}
 * @param columnType such as {@code varchar(20)}
 * @param labels of an ENUM or SET
 * @param size the most characters, bytes, digits or bits that it holds
 * @param scale digits after the point, of a number or of seconds
 * @param generation the expression of a generated column, else empty
 * @param srid a geometry column's reference system, else 0
 */
public record Column(
    String name,
    int position,
    ColumnKind kind,
    String dataType,
    String columnType,
    boolean unsigned,
    @Nullable String charset,
    @Nullable String collation,
    List<String> labels,
    boolean nullable,
    long size,
    int scale,
    String generation,
    long srid) {
  /** Describes a value that a query computes. */
  public static Column computed(String name, ColumnKind kind) {
    return new Column(name, -1, kind, "", "", false, null, null, List.of(), true, 0, 0, "", 0);
  }

  /** Whether its character set takes several bytes even for ASCII. */
  public boolean hasWideCharacters() {
    return charset != null
        && (charset.equals("ucs2") || charset.startsWith("utf16") || charset.equals("utf32"));
  }

  /** A date and time of the same precision that is spelled in UTC. */
  public Column asTimestamp() {
    return new Column(
        name,
        position,
        ColumnKind.TIMESTAMP,
        "timestamp",
        "timestamp",
        unsigned,
        charset,
        collation,
        labels,
        nullable,
        size,
        scale,
        generation,
        srid);
  }

  /** The catalog is utf8mb3 and shows an emoji as '?', so such a label may be something else. */
  public boolean hasDoubtfulLabels() {
    return String.valueOf(charset).matches("utf8mb4|utf16.*|utf32|gb18030")
        && labels.stream().anyMatch(label -> label.contains("?"));
  }
}
