package io.searchsync.kafka;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an event says is stale. */
public sealed interface Subject {
  /** One document. See {@link Stale} for {@code oldRouting}. */
  record Document(String id, @Nullable String oldRouting) implements Subject {}

  /** The documents that reach a watched table's rows through these join values. */
  record Link(int watch, List<String> values) implements Subject {}

  /** The documents that carry this term, having drawn on rows that a cascade has changed. */
  record Reference(String term) implements Subject {}
}
