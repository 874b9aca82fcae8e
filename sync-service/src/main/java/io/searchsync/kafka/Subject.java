package io.searchsync.kafka;

import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.Placement;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an event says is stale. */
public sealed interface Subject {
  /**
   * One document.
   *
   * @param before where it lay before the change. Null in an index without routing, and for a new
   *     row.
   */
  record Document(DocumentId id, @Nullable Placement before) implements Subject {
    // Written out, since a record's own are slow until the optimising compiler has seen them.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Document document
          && id.equals(document.id)
          && Objects.equals(before, document.before);
    }

    @Override
    public int hashCode() {
      return id.hashCode() + 31 * Objects.hashCode(before);
    }
  }

  /** The documents that reach a watched table's rows through these join values. */
  record Link(int watch, List<String> values) implements Subject {}

  /** The documents that carry this term, having drawn on rows that a cascade has changed. */
  record Reference(String term) implements Subject {}
}
