package io.searchsync.control;

import io.searchsync.base.Json;
import org.jspecify.annotations.Nullable;

/**
 * A share of work in the tasks lane, for any instance to take.
 *
 * @param job null for work that a change caused
 */
public record Task(long id, long generation, @Nullable Long job, TaskKind kind, String specJson) {
  public Task at(Object spec) {
    return new Task(id, generation, job, kind, Json.MAPPER.writeValueAsString(spec));
  }

  public <T> T spec(Class<T> type) {
    return Json.MAPPER.readValue(specJson, type);
  }
}
