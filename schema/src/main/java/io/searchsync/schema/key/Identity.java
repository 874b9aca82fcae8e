package io.searchsync.schema.key;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How one table's rows and their documents name each other. */
public final class Identity {
  private final @Nullable IdPattern pattern;
  private final List<Column> lookUp;
  private final boolean orderedSlots;

  /** A document's id is its row's key. */
  public Identity(List<Column> rowKey) {
    this(null, rowKey, rowKey);
  }

  /**
   * @param lookUp a unique key among the columns that the pattern can read back
   */
  public Identity(@Nullable IdPattern pattern, List<Column> lookUp, List<Column> rowKey) {
    this.pattern = pattern;
    this.lookUp = lookUp;
    orderedSlots =
        lookUp.equals(rowKey) && rowKey.size() == 1 && rowKey.get(0).kind() == ColumnKind.INTEGER;
  }

  /** Those that an id is made of. */
  public List<Column> columns() {
    return pattern == null ? lookUp : pattern.columns();
  }

  /** Those by which an id's row is found. */
  public List<Column> lookUp() {
    return lookUp;
  }

  /**
   * @param keyTexts of the {@link #columns}
   */
  public DocumentId idOf(List<String> keyTexts) {
    return new DocumentId(pattern == null ? RowKey.of(keyTexts).text() : pattern.spell(keyTexts));
  }

  /**
   * The value of the {@link #lookUp} columns, or null if no row can have that id. It need not fit
   * them.
   */
  public @Nullable RowKey keyOf(DocumentId id) {
    if (pattern == null) {
      return new RowKey(id.text());
    }
    List<String> parts = pattern.read(id.text(), lookUp);
    return parts == null ? null : RowKey.of(parts);
  }

  /**
   * Whether slots rise with the row's key, as they do for a single integer that the id shows.
   * Otherwise they are hashes.
   */
  public boolean hasOrderedSlots() {
    return orderedSlots;
  }

  public long slot(DocumentId id) {
    RowKey key = orderedSlots ? keyOf(id) : null;
    return key == null ? Slots.hashed(id.text()) : Slots.ordered(key.text());
  }
}
