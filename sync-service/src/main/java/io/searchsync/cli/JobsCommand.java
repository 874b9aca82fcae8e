package io.searchsync.cli;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "jobs",
    description = "Lists jobs, newest first, or follows, cancels or slows one.",
    footer = {
      "  searchsync jobs --state running",
      "  searchsync jobs show 12",
      "  searchsync jobs rate 12 500",
      "  searchsync jobs cancel 12"
    })
final class JobsCommand extends JobCommand {
  /** In lower case, as completion offers them. */
  enum Action {
    list,
    show,
    cancel,
    rate
  }

  @Parameters(
      index = "0",
      paramLabel = "ACTION",
      arity = "0..1",
      description = "${COMPLETION-CANDIDATES}. Default: list.")
  Action action = Action.list;

  @Parameters(index = "1", paramLabel = "JOB", arity = "0..1", description = "The job's id.")
  @Nullable Long job;

  @Parameters(
      index = "2",
      paramLabel = "RATE",
      arity = "0..1",
      description = "Documents a second, or 0 for no limit.")
  @Nullable Integer rate;

  @Option(names = "--index", paramLabel = "NAME", description = "Lists only this index's.")
  @Nullable String index;

  @Option(
      names = "--state",
      paramLabel = "STATE",
      description = "Lists only the running, succeeded, failed or cancelled.")
  @Nullable String state;

  @Option(names = "--limit", paramLabel = "N", description = "The most to list. Default: 20.")
  int limit = 20;

  @Override
  int run(Api api) {
    requireCall(
        (job == null) == (action == Action.list) && (rate != null) == (action == Action.rate),
        "Write one of: jobs list, jobs show JOB, jobs cancel JOB, jobs rate JOB RATE.");
    requireCall(limit > 0, "--limit must be 1 or more.");
    Route route = Route.of("jobs").then(String.valueOf(job));
    switch (action) {
      case list ->
          show(
              api.list(Route.of("jobs").with("index", index).with("state", state), limit),
              "No jobs.",
              List.of(
                  "id",
                  "index",
                  "kind",
                  "state",
                  "step",
                  "done",
                  "total",
                  "rate",
                  "startedAt",
                  "error"));
      case show -> {
        return follow(api, api.call("GET", route));
      }
      case cancel -> {
        JsonNode ended = finish(api, api.call("DELETE", route));
        show(ended, () -> describe(ended));
        return Set.of("cancelled", "running").contains(ended.path("state").asString()) ? 0 : 1;
      }
      case rate ->
          show(
              api.call("PATCH", route.with("rate", rate)),
              () ->
                  terminal()
                      .print(
                          Objects.equals(rate, 0)
                              ? "Job %d now has no limit.".formatted(job)
                              : "Job %d now does up to %d documents a second."
                                  .formatted(job, rate)));
    }
    return 0;
  }
}
