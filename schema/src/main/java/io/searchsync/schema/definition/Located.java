package io.searchsync.schema.definition;

/** A part of a definition with the file and line that it came from. */
public record Located<T>(T value, String place) {}
