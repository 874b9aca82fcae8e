package io.searchsync.capture;

import io.searchsync.kafka.Destination;
import io.searchsync.kafka.Subject;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What the binlog has shown and Kafka has not been told yet. One thread at a time. */
public final class Unpublished {
  final Map<Destination, Set<Subject>> subjects = new HashMap<>();

  /** Why each generation owes a reconcile. */
  final Map<Long, String> debts = new HashMap<>();

  /** The new fingerprint of each generation whose tables DDL has touched. */
  final Map<Long, String> fingerprints = new HashMap<>();

  private int size;

  void add(Destination destination, Subject subject) {
    if (subjects.computeIfAbsent(destination, key -> new LinkedHashSet<>()).add(subject)) {
      size++;
    }
  }

  void addAll(Unpublished other) {
    other.subjects.forEach(
        (destination, more) -> more.forEach(subject -> add(destination, subject)));
    debts.putAll(other.debts);
    fingerprints.putAll(other.fingerprints);
  }

  /** The number of subjects. */
  int size() {
    return size;
  }

  boolean isEmpty() {
    return size == 0 && debts.isEmpty() && fingerprints.isEmpty();
  }
}
