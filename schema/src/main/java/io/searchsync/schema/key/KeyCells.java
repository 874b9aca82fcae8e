package io.searchsync.schema.key;

import io.searchsync.schema.catalog.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a key is in a query's rows. */
public final class KeyCells {
  private final List<Column> columns;
  private final int[] cells;

  KeyCells(List<Column> columns, int[] cells) {
    this.columns = columns;
    this.cells = cells;
  }

  /** The key texts, or null if a part is NULL. */
  public @Nullable List<String> texts(byte[][] row) {
    List<String> texts = new ArrayList<>(cells.length);
    for (int i = 0; i < cells.length; i++) {
      byte[] cell = row[cells[i]];
      if (cell == null) {
        return null;
      }
      texts.add(KeyText.of(columns.get(i), cell));
    }
    return texts;
  }

  /** Whether two rows spell it alike. */
  public boolean isSame(byte[][] row, byte[][] other) {
    for (int cell : cells) {
      if (!Arrays.equals(row[cell], other[cell])) {
        return false;
      }
    }
    return true;
  }

  /** The text of its {@link RowKey}, or null if a part is NULL. */
  public @Nullable String spelled(byte[][] row) {
    if (cells.length == 1) {
      byte[] cell = row[cells[0]];
      return cell == null ? null : KeyText.of(columns.get(0), cell);
    }
    List<String> texts = texts(row);
    return texts == null ? null : RowKey.of(texts).text();
  }
}
