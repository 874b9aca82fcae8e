package io.searchsync.schema.read;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one read.
 *
 * @param resumeAfter for a range, the id of the last row read; null when the range is exhausted
 */
public record DocumentBatch(
    List<Document> documents, List<Refusal> refusals, @Nullable String resumeAfter) {}
