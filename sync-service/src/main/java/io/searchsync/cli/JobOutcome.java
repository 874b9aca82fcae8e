package io.searchsync.cli;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a job's JSON means to the person who asked for the job. */
final class JobOutcome {
  private JobOutcome() {}

  static int exitCode(JsonNode job) {
    return switch (job.path("state").asString()) {
      case "running" -> 0;
      case "succeeded" -> stillWrong(job.path("result"), job.path("kind").asString()) > 0 ? 1 : 0;
      default -> 1;
    };
  }

  static String words(JsonNode job) {
    String subject =
        "Job %s (%s)"
            .formatted(
                job.path("id"),
                (job.path("kind").asString() + " " + job.path("index").asString("")).strip());
    return switch (job.path("state").asString()) {
      case "running" ->
          "%s is running. Follow it with: searchsync jobs show %s"
              .formatted(subject, job.path("id"));
      case "succeeded" -> subject + " succeeded. " + result(job);
      case "cancelled" -> subject + " was cancelled.";
      default -> subject + " failed. " + CommandWords.of(job.path("error").asString(""));
    };
  }

  /** The end of a sentence that gives their count, and how to see them. */
  static String deadLetters(long count, String filter) {
    return "%d dead letter%s.".formatted(count, count == 1 ? "" : "s")
        + (count == 0 ? "" : " See why with: searchsync dead-letters causes " + filter);
  }

  /** The same from an index's status. */
  static String deadLetters(JsonNode status) {
    if (!status.hasNonNull("deadLetters")) {
      return "an unknown number of dead letters.";
    }
    return (status.path("deadLettersOverflowed").asBoolean(false) ? "over " : "")
        + deadLetters(
            status.path("deadLetters").asLong(), "--index " + status.path("name").asString());
  }

  private static long stillWrong(JsonNode result, String kind) {
    return kind.equals("reconcile")
        ? Stream.of("missing", "stale", "orphaned", "unchecked")
                .mapToLong(key -> result.path(key).asLong(0))
                .sum()
            - result.path("repaired").asLong(0)
        : result.path("remaining").asLong(0);
  }

  private static String result(JsonNode job) {
    JsonNode result = job.path("result");
    String index = job.path("index").asString("");
    if (result.has("switched")) {
      String where =
          result.path("switched").asBoolean()
              ? "%s now serves generation %s.".formatted(index, job.path("generation"))
              : "Generation %s is ready. Move the alias with: searchsync switch %s"
                  .formatted(job.path("generation"), index);
      JsonNode refused =
          result
              .path(result.has("reverification") ? "reverification" : "verification")
              .path("deadLettered");
      return refused.isNumber()
          ? where
              + "\nIt has "
              + deadLetters(refused.asLong(), "--generation " + job.path("generation"))
          : where;
    }
    String counts =
        result
            .propertyStream()
            .filter(entry -> entry.getValue().isNumber())
            .map(
                entry ->
                    entry.getValue()
                        + " "
                        + entry.getKey().replaceAll("(?=[A-Z])", "-").toLowerCase(Locale.ROOT))
            .collect(joining(", "));
    return counts.isEmpty() ? "%s done.".formatted(job.path("done")) : counts + ".";
  }
}
