package io.searchsync.lanes;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;

/**
 * Indices for which someone on this instance waits, so that their counters need not sit out the
 * delay.
 */
@Component
class Hurry {
  private final Set<String> indices = ConcurrentHashMap.newKeySet();

  void ask(String index) {
    indices.add(index);
  }

  void withdraw(String index) {
    indices.remove(index);
  }

  Set<String> take() {
    Set<String> asked = Set.copyOf(indices);
    indices.removeAll(asked);
    return asked;
  }
}
