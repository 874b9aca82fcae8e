package io.searchsync.write;

import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.PlacedId;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.write.Snapshots.Snapshot;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one read has given, on its way to be sent and settled.
 *
 * @param asked what the caller named. Empty for a range, which deletes nothing.
 * @param kept the {@link KeptCopies} of its documents
 */
record WriteBatch(Snapshot<DocumentBatch> snapshot, List<Stale> asked, List<PlacedId> kept) {
  /** Everything that the batch is to make right. */
  List<Stale> wanted() {
    return kept.isEmpty()
        ? asked
        : Stream.concat(asked.stream(), kept.stream().map(Stale::of)).distinct().toList();
  }

  /** Where its documents may have lain before. */
  List<PlacedId> copies() {
    return wanted().stream().filter(stale -> stale.copyAt() != null).flatMap(Stale::copy).toList();
  }

  Set<DocumentId> ids() {
    Set<DocumentId> ids = Operation.withRows(snapshot.value());
    asked.forEach(stale -> ids.add(stale.id()));
    return ids;
  }
}
