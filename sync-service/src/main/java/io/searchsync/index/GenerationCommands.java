package io.searchsync.index;

import io.searchsync.control.ControlSchema;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.SearchIndex;
import io.searchsync.control.Job;
import io.searchsync.control.Jobs;
import io.searchsync.base.Json;
import org.springframework.stereotype.Component;

/** What an operator can do with the generations that an index has. */
@Component
public class GenerationCommands {
  private final ControlSchema control;
  private final Indices indices;
  private final Jobs jobs;
  private final Reindexer reindexer;

  GenerationCommands(ControlSchema control, Indices indices, Jobs jobs, Reindexer reindexer) {
    this.control = control;
    this.indices = indices;
    this.jobs = jobs;
    this.reindexer = reindexer;
  }

  public Job switchOver(String name, boolean force) {
    return move(
        name,
        SwitchJob.SWITCH,
        Generation.State.READY,
        force,
        "Index %s has no generation that waits for a switch. Build one with POST /api/indices/%s/reindex?switch=manual."
            .formatted(name, name));
  }

  public Job rollBack(String name, boolean force) {
    return move(
        name,
        SwitchJob.ROLLBACK,
        Generation.State.PREVIOUS,
        force,
        "Index %s has no previous generation; one is kept for searchsync.reindex.keep-previous after a switch. Apply the old definition again."
            .formatted(name));
  }

  private Job move(
      String name, String kind, Generation.State from, boolean force, String otherwise) {
    SearchIndex index = indices.refresh().require(name);
    reindexer.requireIdle(name);
    Generation target = index.in(from).orElseThrow(() -> new Conflict(otherwise));
    if (index.paused()) {
      throw new Conflict(
          "Index %s is paused, so no generation can catch up. POST /api/indices/%s/resume first."
              .formatted(name, name));
    }
    Foreign allowed =
        jobs.first(target, ReindexJob.KIND)
            .filter(built -> from == Generation.State.READY)
            .map(Foreign::allowedIn)
            .orElse(Foreign.none(name));
    return control.transaction(
        () -> {
          if (indices.lock(name).get(target.id()) != from) {
            throw new Conflict(otherwise);
          }
          return jobs.start(
              new Job.Request(
                  name,
                  target.id(),
                  kind,
                  Reindexer.exclusion(name),
                  allowed.addTo(Json.object().put(SwitchJob.FORCE, force))));
        });
  }

  /** Gives up a generation that waits for a switch or a rollback. */
  public void discard(String name, long generation) {
    String index = indices.refresh().require(name).name();
    control.transaction(
        () -> {
          Generation.State state = indices.lock(index).get(generation);
          if (state != Generation.State.READY && state != Generation.State.PREVIOUS) {
            throw new Conflict(
                "Index %s has no ready or previous generation %d, and no other can be discarded. GET /api/indices/%s lists them."
                    .formatted(index, generation, index));
          }
          jobs.holding(Reindexer.exclusion(index))
              .filter(job -> job.generation() == generation)
              .ifPresent(
                  job -> {
                    throw new Jobs.Busy(job);
                  });
          indices.setState(generation, Generation.State.RETIRED, "it was discarded");
        });
    indices.refresh();
  }
}
