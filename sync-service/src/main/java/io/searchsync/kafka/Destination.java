package io.searchsync.kafka;

/** One lane of one generation. */
public record Destination(String index, long generation, Lane lane) {}
