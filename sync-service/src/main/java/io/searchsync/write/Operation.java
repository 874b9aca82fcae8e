package io.searchsync.write;

import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.PlacedId;
import io.searchsync.schema.key.Placement;
import io.searchsync.schema.read.Document;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.search.BulkAction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is sent for one copy of a document.
 *
 * @param stale what to redo if it does not get through
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would double the memory.
record Operation(Stale stale, Placement placement, long version, byte @Nullable [] body)
    implements BulkAction {
  @Override
  public DocumentId id() {
    return stale.id();
  }

  /** What to redo if it got through and should not have. */
  Stale sentCopy() {
    return new Stale(id(), placement);
  }

  /**
   * Writes the documents that were read, and deletes those asked for that have no row.
   *
   * @param routed whether the index has routing. A delete then needs the copy's placement, and
   *     without one it is left to the event that has it.
   */
  static List<Operation> plan(DocumentBatch read, long version, boolean routed, List<Stale> asked) {
    var operations = new ArrayList<Operation>();
    for (Document document : read.documents()) {
      operations.add(
          new Operation(Stale.of(document.id()), document.placement(), version, document.body()));
    }
    if (asked.isEmpty()) {
      return operations;
    }
    Set<DocumentId> rows = withRows(read);
    for (Stale stale : asked) {
      if (!rows.contains(stale.id())
          && (stale.copyAt() != null || !routed)
          && stale.id().isIndexable()) {
        operations.add(
            new Operation(
                stale, Objects.requireNonNullElse(stale.copyAt(), Placement.BY_ID), version, null));
      }
    }
    return operations;
  }

  /**
   * Deletes the copies that documents leave behind under another routing. That happens one version
   * lower: both routings may lead to one shard, where an equal version would delete the new copy.
   */
  static List<Operation> planLeftBehind(DocumentBatch read, long version, List<PlacedId> copies) {
    if (copies.isEmpty()) {
      return List.of();
    }
    var placements = new HashMap<DocumentId, Placement>();
    read.documents().forEach(document -> placements.put(document.id(), document.placement()));
    return copies.stream()
        .filter(
            copy -> !placements.getOrDefault(copy.id(), copy.placement()).equals(copy.placement()))
        .map(copy -> new Operation(Stale.of(copy), copy.placement(), version - 1, null))
        .toList();
  }

  /** The ids that have a row, be it one that cannot become a document. */
  static Set<DocumentId> withRows(DocumentBatch read) {
    var ids = new HashSet<DocumentId>(2 * read.documents().size());
    read.documents().forEach(document -> ids.add(document.id()));
    read.refusals().forEach(refusal -> ids.add(refusal.id()));
    return ids;
  }
}
