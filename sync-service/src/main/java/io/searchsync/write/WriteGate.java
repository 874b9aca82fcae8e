package io.searchsync.write;

import io.searchsync.base.Failures;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.SearchIndex;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;

/** Lets no write begin on a paused index, and knows those that are under way on this instance. */
@Component
public class WriteGate {
  private final Indices indices;
  private final Map<String, Integer> underWay = new ConcurrentHashMap<>();

  WriteGate(Indices indices) {
    this.indices = indices;
  }

  /** An index that was paused as of the last refresh, and is not among these, gets no write. */
  public Set<String> beingWritten() {
    return Set.copyOf(underWay.keySet());
  }

  /** A write that is under way. */
  interface Passage extends AutoCloseable {
    @Override
    void close();
  }

  Passage enter(Generation generation) {
    String index = generation.index();
    underWay.merge(index, 1, Integer::sum); // Before the look, so that no write escapes both.
    Passage passage =
        () -> underWay.computeIfPresent(index, (same, count) -> count == 1 ? null : count - 1);
    if (indices.find(index).filter(SearchIndex::paused).isPresent()) {
      passage.close();
      throw new Failures.Postponed("Index %s is paused.".formatted(index));
    }
    return passage;
  }
}
