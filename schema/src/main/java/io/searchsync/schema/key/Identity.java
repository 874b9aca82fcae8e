package io.searchsync.schema.key;

import io.searchsync.schema.catalog.Column;
import io.searchsync.schema.catalog.ColumnKind;
import java.util.List;

/** How one table's rows and their documents name each other. A document's id is its row's key. */
public final class Identity {
  private final boolean orderedSlots;

  public Identity(List<Column> key) {
    orderedSlots = key.size() == 1 && key.get(0).kind() == ColumnKind.INTEGER;
  }

  public DocumentId idOf(RowKey key) {
    return new DocumentId(key.text());
  }

  public List<DocumentId> idsOf(List<RowKey> keys) {
    return keys.stream().map(this::idOf).toList();
  }

  /** No row need have it, and it need not even fit the key's columns. */
  public RowKey keyOf(DocumentId id) {
    return new RowKey(id.text());
  }

  /**
   * Whether slots rise with the key, as they do for a single integer. Otherwise they are hashes.
   */
  public boolean hasOrderedSlots() {
    return orderedSlots;
  }

  public long slot(DocumentId id) {
    return orderedSlots ? Slots.ordered(id.text()) : Slots.hashed(id.text());
  }
}
