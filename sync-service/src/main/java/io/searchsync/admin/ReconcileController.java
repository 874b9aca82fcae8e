package io.searchsync.admin;

import io.searchsync.control.Indices;
import io.searchsync.job.JobView;
import io.searchsync.repair.ReconcileJob;
import io.swagger.v3.oas.annotations.Operation;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Comparing an index with MySQL. */
@RestController
@RequestMapping("/api/indices/{name}")
class ReconcileController {
  private final Indices indices;
  private final ReconcileJob reconcile;

  ReconcileController(Indices indices, ReconcileJob reconcile) {
    this.indices = indices;
    this.reconcile = reconcile;
  }

  @Operation(summary = "Compare an index with MySQL")
  @PostMapping("/reconcile")
  @ResponseStatus(HttpStatus.ACCEPTED)
  JobView reconcile(
      @PathVariable String name, @RequestParam(defaultValue = "true") boolean repair) {
    return JobView.of(reconcile.request(indices.refresh().requireMain(name), repair, "request"));
  }
}
