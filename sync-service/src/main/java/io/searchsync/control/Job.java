package io.searchsync.control;

import io.searchsync.base.Json;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.node.ObjectNode;

/**
 * Long work that survives restarts.
 *
 * @param step how far it has come, in its kind's own words
 * @param memoJson the request, and where to resume
 * @param rate documents a second, or 0 for no limit
 */
public record Job(
    long id,
    String index,
    long generation,
    JobKind kind,
    State state,
    boolean cancelling,
    String step,
    String memoJson,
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
   * @param exclusion at most one running job holds each of these names; null excludes nothing
   */
  public record Request(
      String index, long generation, JobKind kind, @Nullable String exclusion, Record memo) {}

  /** The memo's keys that this record has. Those that are missing are null, 0 or false. */
  public <T extends Record> T memo(Class<T> part) {
    return Json.MAPPER
        .readerFor(part)
        .without(
            DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
            DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
        .readValue(memoJson);
  }
}
