package io.searchsync.search;

import io.searchsync.base.Json;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What an index got from the cluster's templates and defaults, and must do without while it is
 * being built.
 *
 * @param settings under flat keys
 * @param aliases each with its filter and routing
 */
public record Inherited(ObjectNode settings, ObjectNode aliases) {
  /**
   * @param stored null gives nothing
   */
  public static Inherited parse(@Nullable String stored) {
    ObjectNode json = stored == null ? Json.object() : Json.object(stored);
    return new Inherited(json.withObjectProperty("settings"), json.withObjectProperty("aliases"));
  }

  public String toJson() {
    return Json.MAPPER.writeValueAsString(this);
  }
}
