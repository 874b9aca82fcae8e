package io.searchsync.write;

import io.searchsync.search.SearchException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one call of the writer still has to read and send again, and what it gave up on. */
final class Redo {
  private final Set<Stale> stale = new LinkedHashSet<>();

  /** Writes that got through and should not have. The caller's retry would not repeat these. */
  final Set<Stale> undone = new HashSet<>();

  final Set<String> refused = new HashSet<>();
  @Nullable SearchException cause;

  void add(Stale again) {
    stale.add(again);
  }

  void undo(Stale copy) {
    stale.add(copy);
    undone.add(copy);
  }

  int size() {
    return stale.size();
  }

  Set<String> ids() {
    return stale.stream().map(Stale::id).collect(Collectors.toSet());
  }

  /** Begins the next attempt. */
  List<Stale> take() {
    List<Stale> taken = List.copyOf(stale);
    stale.clear();
    cause = null;
    return taken;
  }

  /**
   * A full queue drains in a moment. A block or a lost shard does not, and must not hold a thread.
   */
  boolean worthRetryingNow() {
    return cause != null
        && cause.status() == 429
        && !cause.type().equals("cluster_block_exception");
  }
}
