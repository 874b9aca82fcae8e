package io.searchsync.reconciler;

import org.jspecify.annotations.Nullable;

/**
 * A document in the index. One id can have several, under different routings.
 *
 * @param slot null, as is the checksum, if the document was written from outside
 */
public record Copy(
    String id,
    @Nullable String routing,
    @Nullable Long slot,
    @Nullable Integer checksum,
    long version) {}
