package io.searchsync.schema.document;

import static java.util.Objects.requireNonNull;

import io.searchsync.schema.Sql;
import io.searchsync.schema.catalog.Column;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Columns of a parent and of a table that must be equal, pair by pair. The root's pairs its primary
 * key with itself.
 *
 * @param ownCollation the own columns whose collation MySQL compares by, rather than the parent's
 */
record Join(List<Column> parent, List<Column> own, Set<Column> ownCollation) {
  /** Whether rows match exactly when their key texts are equal. */
  boolean isExact() {
    return KeyText.decidesEquality(parent, own);
  }

  /** Whether it pairs the same columns, in any order. */
  boolean pairs(List<Column> otherParent, List<Column> otherOwn) {
    return own.size() == otherOwn.size()
        && IntStream.range(0, own.size())
            .allMatch(
                i -> {
                  int at = otherOwn.indexOf(own.get(i));
                  return at >= 0 && otherParent.get(at).equals(parent.get(i));
                });
  }

  /** A literal that matches the parent's column as the own column holding that value would. */
  @Nullable String literal(int part, String keyText) {
    Column column = own.get(part);
    if (ownCollation.contains(column)) {
      return "CONVERT("
          + Sql.text(keyText)
          + " USING "
          + Sql.quote(requireNonNull(column.charset()))
          + ") COLLATE "
          + Sql.quote(requireNonNull(column.collation()));
    }
    Column other = parent.get(part);
    return KeyText.literal(
        column.charset() != null && other.charset() != null ? other : column, keyText);
  }
}
