package io.searchsync.search;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/**
 * The segments that each copy of each shard searches. Under OpenSearch's segment replication a
 * refresh reaches only the primaries, and replicas copy the result some time later.
 *
 * @param shards as {@code GET /INDEX/_segments} lists them: each shard's copies, by its number
 */
record SegmentCopies(JsonNode shards) {
  /** Whether every replica shows at least what its primary showed in {@code earlier}. */
  boolean reached(SegmentCopies earlier) {
    return shards.propertyNames().stream()
        .allMatch(
            shard ->
                copies(shard, false).stream()
                    .allMatch(
                        replica ->
                            copies(shard, true).contains(replica)
                                || earlier.copies(shard, true).stream()
                                    .anyMatch(primary -> noOlder(replica, primary))));
  }

  /**
   * Segments are numbered in the order of their making, and every write makes one, a delete too. So
   * a replica with a higher number than any of the primary's has copied a later state.
   */
  private static boolean noOlder(Set<Long> replica, Set<Long> primary) {
    return replica.equals(primary) || highest(replica) > highest(primary);
  }

  private static long highest(Set<Long> segments) {
    return segments.stream().mapToLong(Long::longValue).max().orElse(-1);
  }

  /**
   * The numbers of the segments of each copy that takes searches. Their counts cannot be compared:
   * a replica goes on listing a segment as it first had it.
   */
  private List<Set<Long>> copies(String shard, boolean primary) {
    return shards
        .path(shard)
        .valueStream()
        .filter(copy -> copy.at("/routing/primary").asBoolean(false) == primary)
        .filter(copy -> !copy.at("/routing/state").asString("").equals("INITIALIZING"))
        .map(
            copy ->
                copy.path("segments")
                    .valueStream()
                    .filter(segment -> inEffect(segment, primary))
                    .map(segment -> segment.path("generation").asLong())
                    .collect(Collectors.toSet()))
        .toList();
  }

  /** A replica does not search a segment that holds only deletes. */
  private static boolean inEffect(JsonNode segment, boolean primary) {
    return segment.path("search").asBoolean(false)
        || (!primary && segment.path("num_docs").asLong() == 0);
  }
}
