package io.searchsync.index;

import io.searchsync.base.Cure;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.Job;
import io.searchsync.control.JobKind;
import io.searchsync.control.Jobs;
import io.searchsync.control.SearchIndex;
import org.springframework.stereotype.Component;

/** What an operator can do with the generations that an index has. */
@Component
public class GenerationCommands {
  private final Lifecycle lifecycle;
  private final Indices indices;
  private final Jobs jobs;
  private final Reindexer reindexer;

  GenerationCommands(Indices indices, Jobs jobs, Reindexer reindexer, Lifecycle lifecycle) {
    this.lifecycle = lifecycle;
    this.indices = indices;
    this.jobs = jobs;
    this.reindexer = reindexer;
  }

  public Job switchOver(String name, boolean force) {
    return move(
        name,
        JobKind.SWITCH,
        Generation.State.READY,
        force,
        "Index %s has no generation that waits for a switch. Build one with %s."
            .formatted(name, Cure.BUILD_ONLY.of(name)));
  }

  public Job rollBack(String name, boolean force) {
    return move(
        name,
        JobKind.ROLLBACK,
        Generation.State.PREVIOUS,
        force,
        "Index %s has no previous generation; one is kept for searchsync.reindex.keep-previous after a switch. Apply the old definition again."
            .formatted(name));
  }

  private Job move(
      String name, JobKind kind, Generation.State from, boolean force, String otherwise) {
    SearchIndex index = indices.refresh().require(name);
    reindexer.requireIdle(name);
    Generation target = index.in(from).orElseThrow(() -> new Conflict(otherwise));
    if (index.paused()) {
      throw new Conflict(
          "Index %s is paused, so no generation can catch up. Use %s first."
              .formatted(name, Cure.RESUME.of(name)));
    }
    Foreign allowed =
        jobs.first(target, JobKind.REINDEX)
            .filter(built -> from == Generation.State.READY)
            .map(Foreign::allowedIn)
            .orElse(Foreign.none(name));
    return lifecycle.decide(
        name,
        states -> {
          if (states.of(target.id()) != from) {
            throw new Conflict(otherwise);
          }
          return jobs.start(
              new Job.Request(
                  name,
                  target.id(),
                  kind,
                  Reindexer.exclusion(name),
                  new SwitchMemo(false, false, force, allowed.names())));
        });
  }

  /** Gives up a generation that waits for a switch or a rollback. */
  public void discard(String name, long generation) {
    String index = indices.refresh().require(name).name();
    lifecycle.change(
        index,
        states -> {
          if (!states.discard(generation)) {
            throw new Conflict(
                "Index %s has no ready or previous generation %d, and no other can be discarded. %s lists them."
                    .formatted(index, generation, Cure.LIST_GENERATIONS.of(index)));
          }
          jobs.holding(Reindexer.exclusion(index))
              .filter(job -> job.generation() == generation)
              .ifPresent(
                  job -> {
                    throw new Jobs.Busy(job);
                  });
        });
  }
}
