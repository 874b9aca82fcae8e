package io.searchsync.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.schema.document.Document;
import io.searchsync.schema.document.DocumentBatch;
import io.searchsync.schema.document.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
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

  /**
   * What makes the index equal to a snapshot, for the documents that it holds and those asked for.
   */
  static List<Operation> plan(Snapshots.Snapshot<DocumentBatch> snapshot, List<Stale> asked) {
    long version = snapshot.version();
    var operations = new ArrayList<Operation>();
    var found = new HashMap<String, Document>(asked.isEmpty() ? 0 : 2 * asked.size());
    for (Document document : snapshot.value().documents()) {
      operations.add(
          new Operation(Stale.of(document.id()), document.routing(), version, document.body()));
      if (!asked.isEmpty()) {
        found.put(document.id(), document);
      }
    }
    Set<String> refused =
        snapshot.value().refusals().stream().map(Refusal::id).collect(Collectors.toSet());
    boolean routed = snapshot.model().routing() != null;
    for (Stale stale : asked) {
      Document document = found.get(stale.id());
      String old = stale.oldRouting();
      if (document != null) {
        if (old != null && !old.equals(Objects.requireNonNullElse(document.routing(), ""))) {
          // One lower: both routings may lead to one shard, where an equal version would delete the
          // new copy.
          operations.add(new Operation(stale, old, version - 1, null));
        }
      } else if (!refused.contains(stale.id())
          && (old != null || !routed)
          && indexable(stale.id())) {
        operations.add(new Operation(stale, old, version, null));
      }
    }
    return operations;
  }

  private static boolean indexable(String id) {
    return !id.isEmpty() && id.getBytes(UTF_8).length <= MAX_ID_BYTES;
  }
}
