package io.searchsync.repair;

import io.searchsync.base.Json;
import io.searchsync.control.CandidateRows;
import io.searchsync.reconciler.Candidates;
import io.searchsync.reconciler.Sweep;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * What a pass's tasks have left for its thread, in the control schema. The pass hands out no more
 * ranges while a batch waits here.
 */
@Component
class CandidateQueue {
  /** Candidates that are rechecked together, behind one barrier. */
  record Batch(List<Long> rows, Candidates candidates, List<Long> met) {}

  /** In suspects, which are held in memory with their copies. */
  private static final int BATCH_WEIGHT = 20_000;

  private static final int RANGE_WEIGHT = BATCH_WEIGHT / Sweep.MAX_RANGES;
  private static final int SLOTS_PER_WEIGHT = 10;

  /** With ids of 512 bytes, a row stays within any max_allowed_packet. */
  private static final int SUSPECTS_PER_ROW = 1000;

  private static final int ROWS_PER_BATCH = 2000;

  private final CandidateRows stored;

  CandidateQueue(CandidateRows stored) {
    this.stored = stored;
  }

  /** Joins the caller's transaction. */
  void add(long job, Candidates candidates, List<Long> met) {
    for (Candidates part : candidates.split(SUSPECTS_PER_ROW)) {
      insert(job, part.suspects().size() + part.ranges().size() * RANGE_WEIGHT, part, new byte[0]);
    }
    if (!met.isEmpty()) {
      ByteBuffer slots = ByteBuffer.allocate(met.size() * Integer.BYTES);
      met.forEach(slot -> slots.putInt(slot.intValue()));
      insert(job, 1 + met.size() / SLOTS_PER_WEIGHT, Candidates.NONE, slots.array());
    }
  }

  private void insert(long job, int weight, Candidates candidates, byte[] met) {
    stored.add(job, weight, Json.MAPPER.writeValueAsString(candidates), met);
  }

  boolean hasFullBatch(long job) {
    return stored.weight(job) >= BATCH_WEIGHT;
  }

  /** The oldest rows, which stay until they are removed. */
  Optional<Batch> peek(long job) {
    var rows = new ArrayList<Long>();
    long weight = 0;
    for (CandidateRows.Listed row : stored.oldest(job, ROWS_PER_BATCH)) {
      weight += row.weight();
      if (weight <= BATCH_WEIGHT || rows.isEmpty()) {
        rows.add(row.id());
      }
    }
    if (rows.isEmpty()) {
      return Optional.empty();
    }
    var met = new ArrayList<Long>();
    var parts = new ArrayList<Candidates>();
    stored.read(
        rows,
        (candidates, slots) -> {
          parts.add(Json.MAPPER.readValue(candidates, Candidates.class));
          for (ByteBuffer in = ByteBuffer.wrap(slots); in.hasRemaining(); ) {
            met.add((long) in.getInt());
          }
        });
    return Optional.of(
        new Batch(rows, parts.stream().reduce(Candidates.NONE, Candidates::plus), met));
  }

  void remove(Batch batch) {
    stored.delete(batch.rows());
  }

  void discard(long job) {
    stored.deleteOf(job);
  }
}
