package io.searchsync.cli;

import io.searchsync.base.Failures;
import io.searchsync.base.Json;
import io.searchsync.base.Pause;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

@Command(
    name = "wait",
    description = {
      "Returns once everything committed so far is searchable or dead-lettered.",
      "It also waits for a service that is still starting."
    },
    footer = {"  searchsync wait goods", "  searchsync wait --timeout 30m"})
final class WaitCommand extends ApiCommand {
  @Parameters(paramLabel = "INDEX", arity = "0..1", description = "Default: every index.")
  @Nullable String index;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      defaultValue = "30s",
      description = "Exits 1 after this long, at most 1h. Default: 30s.")
  String timeout;

  @Option(
      names = "--gtid",
      paramLabel = "SET",
      description =
          "Also waits for these commits on the primary to reach the replica that is read.")
  @Nullable String gtid;

  private long deadline;

  @Override
  int run(Api api) {
    requireCall(
        timeout.matches("\\d{1,7}(ms|s|m|h)?") && patience().compareTo(Duration.ofHours(1)) <= 0,
        "--timeout must be a duration of up to 1h, such as 30s or 5m.");
    deadline = System.nanoTime() + patience().toNanos();
    var progress = new Progress(terminal(), json);
    List<String> names =
        index != null
            ? List.of(index)
            : whenAvailable(progress, () -> api.list(Route.of("indices"), Integer.MAX_VALUE))
                .items()
                .valueStream()
                .map(status -> status.path("name").asString())
                .toList();
    ArrayNode statuses = Json.MAPPER.createArrayNode();
    names.forEach(name -> statuses.add(whenAvailable(progress, () -> await(api, name, progress))));
    show(
        index == null ? statuses : statuses.get(0),
        () ->
            statuses.forEach(
                status ->
                    terminal()
                        .print(
                            "%s is up to date: %s documents, %s"
                                .formatted(
                                    status.path("name").asString(),
                                    status.path("documents"),
                                    JobOutcome.deadLetters(status)))));
    return 0;
  }

  private Duration patience() {
    return DurationStyle.detectAndParse(timeout, ChronoUnit.SECONDS);
  }

  private JsonNode await(Api api, String name, Progress progress) {
    Duration left =
        Duration.ofSeconds(Math.max(1, Math.round((deadline - System.nanoTime()) / 1e9)));
    var waiting =
        CompletableFuture.supplyAsync(
            () ->
                api.longPost(
                    Route.index(name)
                        .then("wait")
                        .with("timeout", left.toSeconds() + "s")
                        .with("gtid", gtid),
                    left));
    for (int tick = 1; !waiting.isDone(); tick++) {
      Pause.millis(50);
      if (tick % 20 == 0 && !json) {
        api.call("GET", Route.index(name))
            .path("jobs")
            .valueStream()
            .findFirst()
            .ifPresent(progress::show);
      }
    }
    try {
      return waiting.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private <T> T whenAvailable(Progress progress, Supplier<T> call) {
    while (true) {
      try {
        return call.get();
      } catch (Api.Unavailable e) {
        if (System.nanoTime() - deadline > 0) {
          throw e;
        }
        progress.heldUp(Failures.describe(e));
        Pause.millis(250);
      }
    }
  }
}
