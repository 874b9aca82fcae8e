package io.searchsync.control;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Long work that survives restarts.
 *
 * @param step how far it has come, in its kind's own words
 * @param memo the request, and where to resume
 * @param rate documents a second, or 0 for no limit
 */
public record Job(
    long id,
    String index,
    long generation,
    String kind,
    State state,
    boolean cancelling,
    String step,
    ObjectNode memo,
    int rate,
    long done,
    long total,
    ObjectNode result,
    @Nullable String error,
    Instant startedAt,
    @Nullable Instant finishedAt) {

  /** Every state but the first is final. */
  public enum State {
    RUNNING,
    SUCCEEDED,
    FAILED,
    CANCELLED
  }

  /**
   * A job to start.
   *
   * @param exclusion at most one running job holds a exclusion; null excludes nothing
   */
  public record Request(
      String index, long generation, String kind, @Nullable String exclusion, ObjectNode memo) {}
}
