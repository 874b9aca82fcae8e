package io.searchsync.cli;

import io.searchsync.base.Failures;
import io.searchsync.base.Pause;
import io.searchsync.config.BadInputException;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** A command that starts a job, and follows it to its end. */
abstract class JobCommand extends ApiCommand {
  /** Jobs survive a restart of the service, so following one does too. */
  private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(2);

  @Option(names = "--no-wait", description = "Returns once the job has started.")
  boolean noWait;

  /** Returns the exit code. */
  final int follow(Api api, JsonNode started) {
    JsonNode job = finish(api, started);
    show(job, () -> describe(job));
    return JobOutcome.exitCode(job);
  }

  final JsonNode finish(Api api, JsonNode started) {
    var progress = new Progress(terminal(), json);
    JsonNode job = started;
    long answeredAt = System.nanoTime();
    for (int pause = 50;
        !noWait && job.path("state").asString().equals("running");
        pause = Math.min(500, pause * 2)) {
      Pause.millis(pause);
      try {
        job = api.call("GET", Route.of("jobs").then(job.path("id").asString()));
        answeredAt = System.nanoTime();
        progress.show(job);
      } catch (Api.Unavailable e) {
        if (System.nanoTime() - answeredAt > LONGEST_OUTAGE.toNanos()) {
          throw new BadInputException(
              "%s The job goes on when the service does: searchsync jobs show %s"
                  .formatted(e.getMessage(), job.path("id")));
        }
        progress.heldUp(Failures.describe(e));
      }
    }
    return job;
  }

  final void describe(JsonNode job) {
    terminal().print(JobOutcome.words(job));
    JsonNode samples = job.path("result").path("samples");
    if (!samples.isEmpty()) {
      table(samples, List.of("id", "kind", "fields", "note"));
    }
  }
}
