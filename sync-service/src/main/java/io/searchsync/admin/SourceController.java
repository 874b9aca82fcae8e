package io.searchsync.admin;

import io.searchsync.service.CopyGuard;
import io.swagger.v3.oas.annotations.Operation;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The operator's word on which MySQL is the real one. */
@RestController
@RequestMapping("/api/source")
class SourceController {
  private final CopyGuard guard;

  SourceController(CopyGuard guard) {
    this.guard = guard;
  }

  @Operation(summary = "Confirm that this MySQL has taken the original's place, and is no copy")
  @PostMapping("/confirm")
  Map<String, Boolean> confirmSource() {
    if (!guard.confirm()) {
      throw new ResponseStatusException(
          HttpStatus.CONFLICT,
          "There is nothing to confirm: this instance does not doubt its MySQL.");
    }
    return Map.of("confirmed", true);
  }
}
