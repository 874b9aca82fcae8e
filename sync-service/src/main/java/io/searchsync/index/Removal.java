package io.searchsync.index;

import io.searchsync.control.Indices;
import io.searchsync.control.Jobs;
import io.searchsync.control.SearchIndex;
import org.springframework.stereotype.Component;

/** Removes an index. Its alias goes at once, and the sweeper drops the rest. */
@Component
public class Removal {
  private final Lifecycle lifecycle;
  private final Indices indices;
  private final Jobs jobs;
  private final Aliases aliases;

  Removal(Indices indices, Jobs jobs, Aliases aliases, Lifecycle lifecycle) {
    this.lifecycle = lifecycle;
    this.indices = indices;
    this.jobs = jobs;
    this.aliases = aliases;
  }

  public void remove(String name) {
    SearchIndex removed = indices.refresh().require(name);
    String index = removed.name();
    lifecycle.change(
        index,
        states -> {
          states.remove();
          indices.setRemoved(index);
          jobs.running().stream()
              .filter(job -> job.index().equals(index))
              .forEach(job -> jobs.supersede(job.id()));
          aliases.remove(removed);
        });
  }
}
