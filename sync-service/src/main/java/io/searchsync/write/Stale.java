package io.searchsync.write;

import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.PlacedId;
import io.searchsync.schema.key.Placement;
import io.searchsync.schema.key.RootRow;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A document to write again from its current row.
 *
 * @param copyAt where a copy may lie that the write must not leave behind. Null if nothing suggests
 *     that the document has moved.
 */
public record Stale(DocumentId id, @Nullable Placement copyAt) {
  public static Stale of(DocumentId id) {
    return new Stale(id, null);
  }

  public static Stale of(PlacedId copy) {
    return new Stale(copy.id(), copy.placement());
  }

  public static Stale of(RootRow row) {
    return new Stale(row.id(), row.copyAt());
  }

  Stream<PlacedId> copy() {
    return copyAt == null ? Stream.empty() : Stream.of(new PlacedId(id, copyAt));
  }
}
