package io.searchsync.schema.definition;

import tools.jackson.databind.JsonNode;

/** A search that a new generation must pass before the alias moves. */
public record Check(JsonNode query, long minHits, String place) {}
