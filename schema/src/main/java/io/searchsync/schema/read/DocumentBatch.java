package io.searchsync.schema.read;

import io.searchsync.schema.key.RowKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one read.
 *
 * @param resumeAfter for a range, the key of the last row read; null when the range is exhausted
 * @param heldBytes roughly the heap that its joined rows took until the documents were whole
 */
public record DocumentBatch(
    List<Document> documents,
    List<Refusal> refusals,
    @Nullable RowKey resumeAfter,
    long heldBytes) {
  public DocumentBatch(
      List<Document> documents, List<Refusal> refusals, @Nullable RowKey resumeAfter) {
    this(documents, refusals, resumeAfter, 0);
  }
}
