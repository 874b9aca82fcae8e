package io.searchsync.admin;

import io.searchsync.job.JobView;
import io.searchsync.job.Jobs;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Long work, and cancelling it. */
@RestController
@RequestMapping("/api/jobs")
class JobController {
  private final Jobs jobs;

  JobController(Jobs jobs) {
    this.jobs = jobs;
  }

  @GetMapping
  List<JobView> list(
      @RequestParam(required = false) @Nullable String index,
      @RequestParam(required = false) @Nullable String kind) {
    return jobs.page(index, kind, Long.MAX_VALUE, 100).stream().map(JobView::of).toList();
  }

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

  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.ACCEPTED)
  JobView cancel(@PathVariable long id) {
    jobs.cancel(id);
    return job(id);
  }
}
