package io.searchsync.index;

import io.searchsync.base.HoldsCures;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What applying a definition does, and what it costs.
 *
 * @param changes from the serving generation's definition
 * @param estimatedSeconds null if there is neither an earlier build nor a rate to go by
 */
public record Plan(
    String index,
    Action action,
    List<Change> changes,
    long estimatedDocuments,
    @Nullable Long estimatedSeconds,
    @HoldsCures List<String> warnings) {
  /** The last two build a generation. */
  public enum Action {
    NONE,
    SETTINGS,
    REINDEX,
    CREATE
  }

  /** A side that lacks the path is null. */
  public record Change(String path, @Nullable JsonNode from, @Nullable JsonNode to) {}

  boolean builds() {
    return action == Action.REINDEX || action == Action.CREATE;
  }
}
