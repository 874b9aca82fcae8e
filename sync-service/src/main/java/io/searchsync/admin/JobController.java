package io.searchsync.admin;

import io.searchsync.config.BadInputException;
import io.searchsync.control.Job;
import io.searchsync.job.JobHandler;
import io.searchsync.job.JobView;
import io.searchsync.control.Jobs;
import io.searchsync.index.Conflict;
import io.swagger.v3.oas.annotations.Operation;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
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
  private final Jobs jobs;
  private final Set<String> kinds;

  JobController(Jobs jobs, List<JobHandler> kinds) {
    this.jobs = jobs;
    this.kinds = kinds.stream().map(JobHandler::name).collect(Collectors.toCollection(TreeSet::new));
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
    if (kind != null && !kinds.contains(kind)) {
      throw new BadInputException("kind must be one of %s.".formatted(String.join(", ", kinds)));
    }
    return Pages.of(
        limit,
        most ->
            jobs
                .page(index, generation, kind, state, after == null ? Long.MAX_VALUE : after, most)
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
                    "There is no job %d. GET /api/jobs lists them.".formatted(id)));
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
