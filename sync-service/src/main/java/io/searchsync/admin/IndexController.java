package io.searchsync.admin;

import io.searchsync.config.BadInputException;
import io.searchsync.control.Indices;
import io.searchsync.control.NoSuchIndex;
import io.searchsync.control.SearchIndex;
import io.searchsync.status.IndexPause;
import io.searchsync.status.IndexStatus;
import io.searchsync.status.IndexWait;
import io.searchsync.status.Statuses;
import io.swagger.v3.oas.annotations.Operation;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** An index's status, waiting for it, and pausing it. */
@RestController
@RequestMapping("/api/indices")
class IndexController {
  private static final Duration LONGEST_WAIT = Duration.ofHours(1);

  private final Indices indices;
  private final Statuses statuses;
  private final IndexWait indexWait;
  private final IndexPause indexPause;

  IndexController(Indices indices, Statuses statuses, IndexWait indexWait, IndexPause indexPause) {
    this.indices = indices;
    this.statuses = statuses;
    this.indexWait = indexWait;
    this.indexPause = indexPause;
  }

  @Operation(summary = "List indices with their status")
  @GetMapping
  ResponseEntity<List<IndexStatus>> listIndices(
      @RequestParam(defaultValue = Pages.USUAL) int limit,
      @RequestParam(defaultValue = "") String after) {
    return Pages.of(
        limit, most -> statuses.of(name -> name.compareTo(after) > 0, most), IndexStatus::name);
  }

  @Operation(summary = "Give the status of an index")
  @GetMapping("/{name}")
  IndexStatus status(@PathVariable String name) {
    return statuses.of(name::equals, 1).stream()
        .findFirst()
        .orElseThrow(
            () -> new NoSuchIndex(name, indices.all().stream().map(SearchIndex::name).toList()));
  }

  @Operation(summary = "Wait until everything committed so far is searchable")
  @PostMapping("/{name}/wait")
  CompletableFuture<IndexStatus> await(
      @PathVariable String name,
      @RequestParam(defaultValue = "30s") String timeout,
      @RequestParam(required = false) @Nullable String gtid) {
    return indexWait.await(
        name,
        gtid,
        duration(timeout),
        waitingFor ->
            new ResponseStatusException(
                HttpStatus.GATEWAY_TIMEOUT,
                "After %s, still waiting for %s".formatted(timeout, waitingFor)));
  }

  @Operation(summary = "Stop writing to an index")
  @PostMapping("/{name}/pause")
  IndexStatus pause(@PathVariable String name) {
    if (!indexPause.pause(name)) {
      throw new ResponseStatusException(
          HttpStatus.GATEWAY_TIMEOUT,
          "Index %s is paused, but after %d s a write that began earlier still waits for MySQL or Elasticsearch. Call pause again to wait for it."
              .formatted(name, IndexPause.PATIENCE.toSeconds()));
    }
    return status(name);
  }

  @Operation(summary = "Write to a paused index again")
  @PostMapping("/{name}/resume")
  IndexStatus resume(@PathVariable String name) {
    indexPause.resume(name);
    return status(name);
  }

  private static Duration duration(String text) {
    String cure = "timeout must be a duration of up to 1h, such as 30s or 5m.";
    try {
      Duration duration = DurationStyle.detectAndParse(text, ChronoUnit.SECONDS);
      if (duration.isNegative() || duration.compareTo(LONGEST_WAIT) > 0) {
        throw new BadInputException(cure);
      }
      return duration;
    } catch (IllegalArgumentException e) {
      throw new BadInputException(cure);
    }
  }
}
