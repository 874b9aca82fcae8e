package io.searchsync.write;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A document to write again from its current row.
 *
 * @param oldRouting where a copy may lie: a routing value, or empty for the id's own shard. Null if
 *     nothing suggests that the document has moved.
 */
public record Stale(String id, @Nullable String oldRouting) {
  public static Stale of(String id) {
    return new Stale(id, null);
  }

  /** The copy that a search hit stands for. */
  public static Stale ofHit(JsonNode hit) {
    return new Stale(hit.path("_id").asString(), hit.path("_routing").asString(""));
  }
}
