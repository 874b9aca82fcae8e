package io.searchsync.index;

import static io.searchsync.control.Generation.State.BUILDING;
import static io.searchsync.control.Generation.State.PREVIOUS;
import static io.searchsync.control.Generation.State.READY;
import static io.searchsync.control.Generation.State.RETIRED;
import static io.searchsync.control.Generation.State.SERVING;

import io.searchsync.control.Generation;
import io.searchsync.control.GenerationGone;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The states of one index's generations, and every transition between them. A transition does
 * nothing to a generation that is in none of the states that it starts from.
 */
final class IndexStates {
  /** Takes each change of state. */
  @FunctionalInterface
  interface Store {
    void set(long generation, Generation.State state, @Nullable String reason);
  }

  private final Map<Long, Generation.State> states;
  private final Store store;

  IndexStates(Map<Long, Generation.State> states, Store store) {
    this.states = new TreeMap<>(states);
    this.store = store;
  }

  /** One that is no longer stored counts as retired. */
  Generation.State of(long generation) {
    return states.getOrDefault(generation, RETIRED);
  }

  boolean any(Generation.State... wanted) {
    return Stream.of(wanted).anyMatch(states::containsValue);
  }

  boolean isEmpty() {
    return states.isEmpty();
  }

  /** It is built, and waits for a switch, perhaps because of an objection. */
  void hold(long generation, @Nullable String objection) {
    move(generation, Set.of(BUILDING, READY), READY, objection);
  }

  /**
   * It gets the alias. The one that had it is kept for a rollback, in the place of any older one.
   *
   * @throws GenerationGone if it is retired
   */
  void serve(long generation) {
    if (of(generation) == RETIRED) {
      throw new GenerationGone(generation);
    }
    if (of(generation) != SERVING) {
      for (long other : List.copyOf(states.keySet())) {
        if (other != generation) {
          move(other, Set.of(PREVIOUS), RETIRED, "a newer generation is kept for rollback");
          move(other, Set.of(SERVING), PREVIOUS, null);
        }
      }
      move(generation, Set.of(BUILDING, READY, PREVIOUS), SERVING, null);
    }
  }

  /** Its build has failed, or was cancelled. */
  void abandon(long generation, String reason) {
    move(generation, Set.of(BUILDING), RETIRED, reason);
  }

  /** The operator gives it up. False unless it was waiting for a switch or a rollback. */
  boolean discard(long generation) {
    return move(generation, Set.of(READY, PREVIOUS), RETIRED, "it was discarded");
  }

  void expire(long generation) {
    move(generation, Set.of(PREVIOUS), RETIRED, "the time for a rollback is over");
  }

  /**
   * It has lost its index or its tables. False if its state is no longer the one that this was
   * judged in.
   */
  boolean lose(long generation, Generation.State judged, String reason) {
    return judged != RETIRED && move(generation, Set.of(judged), RETIRED, reason);
  }

  /** Makes way for a new build. */
  void discardWaiting() {
    retireAll(Set.of(READY), "a newer one was asked for before it was switched to");
  }

  /** Makes way for a changed file. */
  void supersede() {
    retireAll(Set.of(BUILDING, READY), "the definition's file changed");
  }

  void remove() {
    retireAll(Set.of(BUILDING, READY, SERVING, PREVIOUS), "the index was removed");
  }

  private void retireAll(Set<Generation.State> from, String reason) {
    List.copyOf(states.keySet()).forEach(generation -> move(generation, from, RETIRED, reason));
  }

  private boolean move(
      long generation, Set<Generation.State> from, Generation.State to, @Nullable String reason) {
    if (!from.contains(of(generation))) {
      return false;
    }
    states.put(generation, to);
    store.set(generation, to, reason);
    return true;
  }
}
