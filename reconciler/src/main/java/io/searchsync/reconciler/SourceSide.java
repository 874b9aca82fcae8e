package io.searchsync.reconciler;

import java.util.Collection;
import java.util.Map;

/** The side that is right. A read that is not complete must throw. */
public interface SourceSide {
  /** The documents that should exist now under these ids. */
  Map<String, Expected> read(Collection<String> ids);
}
