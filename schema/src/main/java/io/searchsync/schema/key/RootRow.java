package io.searchsync.schema.key;

import org.jspecify.annotations.Nullable;

/**
 * A row of the root table that a query has found.
 *
 * @param copyAt where its document lies, if only the row can tell that to a delete
 */
public record RootRow(RowKey key, DocumentId id, @Nullable Placement copyAt) {}
