package io.searchsync.index;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.searchsync.base.HoldsCures;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What applying a definition does, and what it costs.
 *
 * @param couldBeInPlace whether a new generation is planned that asking for a change in place would
 *     spare
 * @param changes from the serving generation's definition
 * @param estimatedSeconds null if there is neither an earlier build nor a rate to go by
 */
public record Plan(
    String index,
    Action action,
    boolean couldBeInPlace,
    List<Change> changes,
    long estimatedDocuments,
    @Nullable Long estimatedSeconds,
    @HoldsCures List<String> warnings) {
  /** The last two build a generation. */
  public enum Action {
    NONE,
    /** Documents and mappings stay as they are. */
    SETTINGS,
    /** The serving generation gets the mappings, and a pass rewrites its documents. */
    @JsonProperty("in-place")
    IN_PLACE,
    REINDEX,
    CREATE
  }

  /** A side that lacks the path is null. */
  public record Change(String path, @Nullable JsonNode from, @Nullable JsonNode to) {}

  boolean builds() {
    return action == Action.REINDEX || action == Action.CREATE;
  }
}
