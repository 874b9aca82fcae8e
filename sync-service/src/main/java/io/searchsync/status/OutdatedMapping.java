package io.searchsync.status;

import io.searchsync.base.Cure;
import io.searchsync.control.Generation;
import io.searchsync.control.SearchIndex;
import java.util.Optional;

/**
 * The serving generation's mappings no longer fit its tables, so searches can be wrong.
 *
 * @param stuck whether it stays so until the operator acts
 */
record OutdatedMapping(String reason, boolean stuck) {
  static Optional<OutdatedMapping> of(SearchIndex index) {
    return index
        .in(Generation.State.SERVING)
        .filter(serving -> serving.outdated() != null)
        .map(serving -> of(index, serving));
  }

  private static OutdatedMapping of(SearchIndex index, Generation serving) {
    String finding =
        "The mapping of generation %d no longer fits its tables: %s. "
            .formatted(serving.id(), serving.outdated());
    Generation ready = index.in(Generation.State.READY).orElse(null);
    if (index.in(Generation.State.BUILDING).isPresent()
        || (ready == null && !serving.rebuildTried())) {
      return new OutdatedMapping(finding + "A new generation is being built.", false);
    }
    if (ready != null) {
      return new OutdatedMapping(
          finding
              + (ready.reason() != null
                  ? ready.reason()
                  : "Generation %d waits for %s"
                      .formatted(ready.id(), Cure.SWITCH.of(index.name()))),
          true);
    }
    String end =
        index
            .newest()
            .filter(newest -> newest.id() != serving.id())
            .map(
                newest ->
                    newest.current() ? "rolled back" : "given up (%s)".formatted(newest.reason()))
            .orElse("given up");
    return new OutdatedMapping(
        finding
            + "The generation that was built for that was %s. Build another with %s"
                .formatted(end, Cure.REINDEX.of(index.name())),
        true);
  }
}
