package io.searchsync.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.schema.read.Document;
import io.searchsync.schema.read.DocumentBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One item of a bulk request.
 *
 * @param stale what to redo if the item does not get through
 * @param body null for a delete
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would double the memory.
record Operation(Stale stale, @Nullable String routing, long version, byte @Nullable [] body) {
  private static final int MAX_ID_BYTES = 512;
  private static final int ACTION_BYTES = 100;

  String id() {
    return stale.id();
  }

  /** What to redo if the item got through and should not have. */
  Stale sentCopy() {
    return new Stale(id(), Objects.requireNonNullElse(routing, ""));
  }

  int approximateBytes() {
    return ACTION_BYTES + id().length() + (body == null ? 0 : body.length);
  }

  /** Writes the documents that a snapshot holds, and deletes those asked for that have no row. */
  static List<Operation> plan(Snapshots.Snapshot<DocumentBatch> snapshot, List<Stale> asked) {
    long version = snapshot.version();
    var operations = new ArrayList<Operation>();
    for (Document document : snapshot.value().documents()) {
      operations.add(
          new Operation(Stale.of(document.id()), document.routing(), version, document.body()));
    }
    if (asked.isEmpty()) {
      return operations;
    }
    Set<String> rows = rowIds(snapshot.value());
    boolean routed = snapshot.model().routing() != null;
    for (Stale stale : asked) {
      if (!rows.contains(stale.id())
          && (stale.oldRouting() != null || !routed)
          && indexable(stale.id())) {
        operations.add(new Operation(stale, stale.oldRouting(), version, null));
      }
    }
    return operations;
  }

  /** Deletes the copies that documents leave behind under another routing. */
  static List<Operation> planLeftBehind(
      Snapshots.Snapshot<DocumentBatch> snapshot, List<Stale> copies) {
    if (copies.isEmpty()) {
      return List.of();
    }
    var routings = new HashMap<String, String>();
    for (Document document : snapshot.value().documents()) {
      routings.put(document.id(), Objects.requireNonNullElse(document.routing(), ""));
    }
    // One lower: both routings may lead to one shard, where an equal version would delete the new
    // copy.
    long version = snapshot.version() - 1;
    return copies.stream()
        .filter(
            copy ->
                routings.containsKey(copy.id())
                    && !routings.get(copy.id()).equals(copy.oldRouting()))
        .map(copy -> new Operation(copy, copy.oldRouting(), version, null))
        .toList();
  }

  static Set<String> rowIds(DocumentBatch batch) {
    var ids = new HashSet<String>(2 * batch.documents().size());
    batch.documents().forEach(document -> ids.add(document.id()));
    batch.refusals().forEach(refusal -> ids.add(refusal.id()));
    return ids;
  }

  private static boolean indexable(String id) {
    return !id.isEmpty() && id.getBytes(UTF_8).length <= MAX_ID_BYTES;
  }
}
