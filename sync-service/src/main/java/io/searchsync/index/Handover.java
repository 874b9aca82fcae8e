package io.searchsync.index;

import io.searchsync.base.Cure;
import io.searchsync.base.Failures;
import io.searchsync.control.Generation;
import io.searchsync.control.GenerationGone;
import io.searchsync.control.Indices;
import io.searchsync.job.JobFailed;
import io.searchsync.job.RunningJob;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** The last step of a reindex, a switch and a rollback. */
@Component
class Handover {
  private static final Logger log = LoggerFactory.getLogger(Handover.class);

  private final Lifecycle lifecycle;
  private final Indices indices;
  private final Aliases aliases;

  Handover(Indices indices, Aliases aliases, Lifecycle lifecycle) {
    this.lifecycle = lifecycle;
    this.indices = indices;
    this.aliases = aliases;
  }

  /** The job's generation as it is now. */
  Generation target(RunningJob job) {
    long id = job.current().generation();
    return indices
        .refresh()
        .generation(id)
        .filter(Generation::current)
        .orElseThrow(() -> new GenerationGone(id));
  }

  /** Moves the alias, or fails the job with the objections and leaves the generation current. */
  void conclude(RunningJob job, Generation target, List<String> objections, boolean move) {
    // After a crash the alias may have moved already, and a concrete index be gone.
    if (!objections.isEmpty()) {
      aliases.settle(target);
      if (target(job).state() != Generation.State.SERVING) {
        Cure retry = target.state() == Generation.State.PREVIOUS ? Cure.ROLL_BACK : Cure.SWITCH;
        throw refuse(
            job,
            target,
            "%s Mend that and use %s, or overrule it with %s."
                .formatted(String.join(" ", objections), retry.of(target.index()), Cure.FORCE));
      }
    } else if (move) {
      try {
        aliases.moveTo(target, Foreign.allowedIn(job.current()), job::stillWanted);
      } catch (JobFailed e) {
        throw refuse(job, target, Failures.describe(e));
      }
      log.info("Index {} now serves generation {}", target.index(), target.id());
    } else {
      hold(job, target, null);
      log.info("Generation {} of index {} is ready for a switch", target.id(), target.index());
    }
    job.updateResult(result -> result.put("switched", move));
  }

  private JobFailed refuse(RunningJob job, Generation target, String why) {
    String reason = "The alias was not moved to generation %d. %s".formatted(target.id(), why);
    hold(job, target, reason);
    job.updateResult(result -> result.put("switched", false));
    return new JobFailed(reason);
  }

  private void hold(RunningJob job, Generation target, @Nullable String reason) {
    lifecycle.change(
        target.index(),
        states -> {
          job.stillWanted();
          states.hold(target.id(), reason);
        });
  }
}
