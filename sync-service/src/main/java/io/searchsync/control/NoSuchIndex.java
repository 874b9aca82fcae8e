package io.searchsync.control;

import io.searchsync.base.Cure;
import io.searchsync.base.Failures;
import io.searchsync.schema.Nearest;
import java.util.Collection;

/** A call has named an index that no definition gives. */
public final class NoSuchIndex extends RuntimeException {
  public NoSuchIndex(String name, Collection<String> known) {
    super(
        "There is no index %s. %s"
            .formatted(
                Failures.printable(name),
                Nearest.of(name, known)
                    .map("Did you mean %s?"::formatted)
                    .orElse(Cure.LIST_INDICES + " lists them.")));
  }
}
