package io.searchsync.control;

import io.searchsync.base.Meters;
import org.springframework.stereotype.Component;

/**
 * The meters for work that changes cause. Every current generation repeats that work, so it is
 * counted for the index's main one alone.
 */
@Component
public class StreamMeters {
  private final Indices indices;
  private final Meters meters;

  StreamMeters(Indices indices, Meters meters) {
    this.indices = indices;
    this.meters = meters;
  }

  public Meters.OfIndex of(long generation) {
    return indices
        .generation(generation)
        .flatMap(found -> indices.find(found.index()))
        .flatMap(SearchIndex::main)
        .filter(main -> main.id() == generation)
        .map(main -> meters.of(main.index()))
        .orElse(Meters.UNCOUNTED);
  }
}
