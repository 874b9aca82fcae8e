package io.searchsync.admin;

import io.searchsync.config.BadInputException;
import io.searchsync.control.DeadLetterFilter;
import io.searchsync.control.DeadLetterQueue;
import io.searchsync.control.Indices;
import io.searchsync.job.JobView;
import io.searchsync.repair.ReplayJob;
import io.swagger.v3.oas.annotations.Operation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Documents that the index has refused. */
@RestController
@RequestMapping("/api/dead-letters")
class DeadLetterController {

  private final Indices indices;
  private final DeadLetterQueue queue;
  private final ReplayJob replay;

  DeadLetterController(Indices indices, DeadLetterQueue queue, ReplayJob replay) {
    this.indices = indices;
    this.queue = queue;
    this.replay = replay;
  }

  @Operation(summary = "List dead letters")
  @GetMapping
  ResponseEntity<List<DeadLetterQueue.DeadLetter>> listDeadLetters(
      @RequestParam(required = false) @Nullable String index,
      @RequestParam(required = false) @Nullable Long generation,
      @RequestParam(required = false) @Nullable String id,
      @RequestParam(required = false) @Nullable String cause,
      @RequestParam(required = false) @Nullable String field,
      @RequestParam(defaultValue = Pages.USUAL) int limit,
      @RequestParam(required = false) @Nullable String after) {
    return Pages.of(
        limit,
        most -> queue.page(select(index, generation, id, cause, field), after, most),
        DeadLetterQueue.DeadLetter::cursor);
  }

  @Operation(summary = "Count dead letters by kind and field")
  @GetMapping("/causes")
  ResponseEntity<List<DeadLetterQueue.Cause>> causes(
      @RequestParam(required = false) @Nullable String index,
      @RequestParam(required = false) @Nullable Long generation,
      @RequestParam(required = false) @Nullable String id,
      @RequestParam(required = false) @Nullable String cause,
      @RequestParam(required = false) @Nullable String field,
      @RequestParam(defaultValue = Pages.USUAL) int limit,
      @RequestParam(defaultValue = "0") int after) {
    long skip = Math.max(0, after);
    return Pages.of(
        limit,
        most -> queue.causes(select(index, generation, id, cause, field), skip, most),
        last -> skip + limit);
  }

  @Operation(summary = "Write the chosen documents again from their current rows")
  @PostMapping("/replay")
  @ResponseStatus(HttpStatus.ACCEPTED)
  JobView replay(
      @RequestParam(required = false) @Nullable String index,
      @RequestParam(required = false) @Nullable Long generation,
      @RequestParam(required = false) @Nullable String id,
      @RequestParam(required = false) @Nullable String cause,
      @RequestParam(required = false) @Nullable String field) {
    return JobView.of(replay.start(index, select(index, generation, id, cause, field)));
  }

  @Operation(summary = "Discard the chosen dead letters")
  @DeleteMapping
  Map<String, Long> discard(
      @RequestParam(required = false) @Nullable String index,
      @RequestParam(required = false) @Nullable Long generation,
      @RequestParam(required = false) @Nullable String id,
      @RequestParam(required = false) @Nullable String cause,
      @RequestParam(required = false) @Nullable String field) {
    if ("".equals(cause)) {
      throw new BadInputException(
          "cause is empty, and would match every entry. Give a kind or part of a cause, or leave it out.");
    }
    return Map.of("discarded", queue.discard(select(index, generation, id, cause, field)));
  }

  private DeadLetterFilter select(
      @Nullable String index,
      @Nullable Long generation,
      @Nullable String id,
      @Nullable String cause,
      @Nullable String field) {
    return new DeadLetterFilter(
        DeadLetterFilter.generations(indices.refresh(), index, generation), id, cause, field);
  }
}
