package io.searchsync.schema.read;

import org.jspecify.annotations.Nullable;

/** A row that cannot become a document, with the field at fault if there is one. */
public record Refusal(String id, @Nullable String field, String cause) {}
