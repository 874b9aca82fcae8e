package io.searchsync.reconciler;

import java.util.Set;

/** The changes that are on their way from the source to the index. */
public interface LiveChanges {
  Mark mark();

  /** A moment in the stream of changes. */
  interface Mark {
    /** Returns once every change committed before this call can be read in the index. */
    void settle();

    /** Those of the ids whose row changed since the mark. */
    Set<String> changed(Set<String> ids);
  }
}
