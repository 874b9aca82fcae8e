package io.searchsync.schema.key;

/** One copy of a document. In a routed index an id can have several, on different shards. */
public record PlacedId(DocumentId id, Placement placement) {}
