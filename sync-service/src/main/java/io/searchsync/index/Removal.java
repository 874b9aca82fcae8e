package io.searchsync.index;

import io.searchsync.control.ControlSchema;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.Jobs;
import org.springframework.stereotype.Component;

/** Removes an index. Its alias goes at once, and the sweeper drops the rest. */
@Component
public class Removal {
  private final ControlSchema control;
  private final Indices indices;
  private final Jobs jobs;
  private final Aliases aliases;

  Removal(ControlSchema control, Indices indices, Jobs jobs, Aliases aliases) {
    this.control = control;
    this.indices = indices;
    this.jobs = jobs;
    this.aliases = aliases;
  }

  public void remove(String name) {
    String index = indices.refresh().require(name).name();
    control.transaction(
        () -> {
          for (long generation : indices.lock(index).keySet()) {
            indices.setState(generation, Generation.State.RETIRED, "the index was removed");
          }
          indices.setRemoved(index);
          jobs.running().stream()
              .filter(job -> job.index().equals(index))
              .forEach(job -> jobs.supersede(job.id()));
          aliases.remove(index);
        });
    indices.refresh();
  }
}
