package io.searchsync.job;

import io.searchsync.base.HoldsCures;
import io.searchsync.control.Job;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A job as the API shows it. */
public record JobView(
    long id,
    String index,
    long generation,
    String kind,
    Job.State state,
    String step,
    long done,
    long total,
    int rate,
    JsonNode result,
    @HoldsCures @Nullable String error,
    Instant startedAt,
    @Nullable Instant finishedAt) {

  public static JobView of(Job job) {
    return new JobView(
        job.id(),
        job.index(),
        job.generation(),
        job.kind().toString(),
        job.state(),
        job.step(),
        job.done(),
        job.total(),
        job.rate(),
        job.result(),
        job.error(),
        job.startedAt(),
        job.finishedAt());
  }
}
