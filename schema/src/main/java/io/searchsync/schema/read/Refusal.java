package io.searchsync.schema.read;

import io.searchsync.schema.key.DocumentId;
import org.jspecify.annotations.Nullable;

/** A row that cannot become a document, with the field at fault if there is one. */
public record Refusal(DocumentId id, @Nullable String field, String cause) {}
