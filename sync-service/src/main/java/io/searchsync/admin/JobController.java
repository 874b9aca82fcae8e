package io.searchsync.admin;

import io.searchsync.base.Cure;
import io.searchsync.config.BadInputException;
import io.searchsync.control.Job;
import io.searchsync.control.JobKind;
import io.searchsync.control.Jobs;
import io.searchsync.index.Conflict;
import io.searchsync.job.JobView;
import io.swagger.v3.oas.annotations.Operation;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Long work: following, slowing and cancelling it. */
@RestController
@RequestMapping("/api/jobs")
class JobController {
  private static final List<String> KINDS =
      Stream.of(JobKind.values()).map(JobKind::toString).toList();

  private final Jobs jobs;

  JobController(Jobs jobs) {
    this.jobs = jobs;
  }

  @Operation(summary = "List jobs, newest first")
  @GetMapping
  ResponseEntity<List<JobView>> listJobs(
      @RequestParam(required = false) @Nullable String index,
      @RequestParam(required = false) @Nullable Long generation,
      @RequestParam(required = false) @Nullable String kind,
      @RequestParam(required = false) Job.@Nullable State state,
      @RequestParam(defaultValue = Pages.USUAL) int limit,
      @RequestParam(required = false) @Nullable Long after) {
    if (kind != null && !KINDS.contains(kind)) {
      throw new BadInputException("kind must be one of %s.".formatted(String.join(", ", KINDS)));
    }
    return Pages.of(
        limit,
        most ->
            jobs
                .page(
                    index,
                    generation,
                    kind == null ? null : JobKind.of(kind),
                    state,
                    after == null ? Long.MAX_VALUE : after,
                    most)
                .stream()
                .map(JobView::of)
                .toList(),
        JobView::id);
  }

  @Operation(summary = "Give a job")
  @GetMapping("/{id}")
  JobView job(@PathVariable long id) {
    return jobs.find(id)
        .map(JobView::of)
        .orElseThrow(
            () ->
                new ResponseStatusException(
                    HttpStatus.NOT_FOUND,
                    "There is no job %d. %s lists them.".formatted(id, Cure.LIST_JOBS)));
  }

  @Operation(summary = "Set documents a second, or 0 for no limit")
  @PatchMapping("/{id}")
  JobView setRate(@PathVariable long id, @RequestParam int rate) {
    int valid = validRate(rate);
    if (job(id).state() != Job.State.RUNNING) {
      throw new Conflict("Job %d has ended, so it has no rate to change.".formatted(id));
    }
    jobs.setRate(id, valid);
    return job(id);
  }

  @Operation(summary = "Cancel a job")
  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.ACCEPTED)
  JobView cancel(@PathVariable long id) {
    jobs.cancel(id);
    return job(id);
  }

  static int validRate(int rate) {
    if (rate < 0) {
      throw new BadInputException(
          "rate is %d. Give documents a second, or 0 for no limit.".formatted(rate));
    }
    return rate;
  }
}
