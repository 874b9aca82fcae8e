package io.searchsync.reconciler;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One id as a {@link Recheck} saw it: in the source, and in the index before and after changes
 * settled.
 */
record Evidence(String id, @Nullable Expected expected, List<Copy> before, List<Copy> after) {

  boolean absentThroughout() {
    return expected != null && expected.refusal() == null && before.isEmpty() && after.isEmpty();
  }

  boolean drifted() {
    return wrongInOwnSlot() || wrong().findAny().isPresent();
  }

  /** Whether a comparison of the document's own range shows the drift. */
  boolean wrongInOwnSlot() {
    if (expected == null) {
      return false;
    }
    return expected.refusal() != null
        || wrong().anyMatch(expected::hosts)
        || (before.stream().noneMatch(expected::hosts)
            && after.stream().noneMatch(expected::hosts)
            && (absentThroughout() || wrong().findAny().isPresent()));
  }

  boolean isFirstWrong(Copy copy) {
    return wrong()
        .min(Comparator.comparing(Copy::routing, Comparator.nullsFirst(Comparator.naturalOrder())))
        .filter(first -> Objects.equals(first.routing(), copy.routing()))
        .isPresent();
  }

  Drift toDrift() {
    return new Drift(id, kind(), expected, after);
  }

  private Drift.Kind kind() {
    if (expected == null) {
      return Drift.Kind.ORPHANED;
    }
    if (expected.refusal() != null) {
      return Drift.Kind.UNCHECKED;
    }
    if (after.isEmpty()) {
      return Drift.Kind.MISSING;
    }
    return wrong().count() == after.size() ? Drift.Kind.STALE : Drift.Kind.ORPHANED;
  }

  /** The copies that differ from the source and that no live change has touched. */
  private Stream<Copy> wrong() {
    return after.stream()
        .filter(copy -> before.contains(copy) && (expected == null || !expected.matches(copy)));
  }
}
