package io.searchsync.write;

import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.SearchIndex;
import io.searchsync.base.Failures;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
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

  <T> T pass(Generation generation, Supplier<T> write) {
    String index = generation.index();
    underWay.merge(index, 1, Integer::sum); // Before the look, so that no write escapes both.
    try {
      if (indices.find(index).filter(SearchIndex::paused).isPresent()) {
        throw new Failures.Postponed("Index %s is paused.".formatted(index));
      }
      return write.get();
    } finally {
      underWay.computeIfPresent(index, (same, count) -> count == 1 ? null : count - 1);
    }
  }
}
