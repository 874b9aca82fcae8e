package io.searchsync.write;

import io.searchsync.base.Meters;
import io.searchsync.base.Pause;
import io.searchsync.control.Generation;
import io.searchsync.control.GenerationGone;
import io.searchsync.control.KeptCopies;
import io.searchsync.control.StreamMeters;
import io.searchsync.control.Task;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.write.Snapshots.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * The one write path: read documents in a snapshot, send them at its version, settle what became of
 * them. When a call returns, each of its documents is written or dead-lettered. When it throws, the
 * caller repeats it, and so reads again.
 */
@Component
public class DocumentWriter {
  /**
   * @param rest what the page leaves of its range, or null if nothing
   */
  public record Page(int rows, @Nullable KeyRange rest) {}

  private final Snapshots snapshots;
  private final DocumentReads reads;
  private final KeptCopies keptCopies;
  private final BulkSender sender;
  private final Settlement settlement;
  private final Meters meters;
  private final StreamMeters streamMeters;
  private final WriteGate gate;

  /** By generation: what a call that failed had yet to undo. The next call takes it on. */
  private final Map<Long, List<Stale>> leftOver = new ConcurrentHashMap<>();

  DocumentWriter(
      Snapshots snapshots,
      DocumentReads reads,
      KeptCopies keptCopies,
      BulkSender sender,
      Settlement settlement,
      Meters meters,
      StreamMeters streamMeters,
      WriteGate gate) {
    this.snapshots = snapshots;
    this.reads = reads;
    this.keptCopies = keptCopies;
    this.sender = sender;
    this.settlement = settlement;
    this.meters = meters;
    this.streamMeters = streamMeters;
    this.gate = gate;
  }

  /** Whether a write by this instance has already covered a change stamped {@code tick}. */
  public boolean covered(long generation, Stale stale, long tick) {
    return stale.copyAt() == null && settlement.reached(generation, stale.id(), tick);
  }

  /**
   * Makes these documents equal to their rows, deleting those that have none.
   *
   * @param tick the changes' latest stamp, or a fresh tick for work that no change caused
   * @return the ids that were dead-lettered
   */
  public Set<DocumentId> write(long generation, List<Stale> stale, long tick) {
    return write(generation, stale, tick, () -> {});
  }

  /** The same, with a call of {@code onProgress} after each request that the cluster answers. */
  public Set<DocumentId> write(long generation, List<Stale> stale, long tick, Runnable onProgress) {
    Redo redo = begin(generation, stale);
    try (WriteGate.Passage unused = gate.enter(snapshots.generation(generation))) {
      writePending(generation, redo, tick, onProgress);
      return redo.refused;
    } catch (RuntimeException e) {
      keepUndone(generation, redo, e);
      throw e;
    }
  }

  /** Writes the first rows of a range, {@code most} at the most. Deletes nothing. */
  public Page writeRange(Task task, KeyRange range, int most, long tick) {
    Generation generation = snapshots.generation(task.generation());
    Redo redo = begin(generation.id(), List.of());
    try (WriteGate.Passage unused = gate.enter(generation)) {
      WriteBatch batch = withKeptCopies(reads.range(task, range, most, tick), List.of());
      settlement.settle(batch, sender.send(batch, () -> {}), redo, meters.of(generation.index()));
      Pause.millis(redo.advance(0));
      writePending(generation.id(), redo, tick, () -> {});
      DocumentBatch read = batch.snapshot().value();
      return new Page(
          read.documents().size() + read.refusals().size(), range.rest(read.resumeAfter()));
    } catch (RuntimeException e) {
      keepUndone(generation.id(), redo, e);
      throw e;
    }
  }

  private void writePending(long generation, Redo redo, long tick, Runnable onProgress) {
    while (!redo.pending().isEmpty()) {
      WriteBatch batch = read(generation, redo.pending(), tick);
      BulkSender.Sent sent = sender.send(batch, onProgress);
      settlement.settle(batch, sent, redo, streamMeters.of(generation));
      Pause.millis(redo.advance(batch.asked().size()));
    }
  }

  private WriteBatch read(long generation, List<Stale> stale, long tick) {
    DocumentReads.Read read = reads.first(generation, stale, Stale::id, tick);
    return withKeptCopies(read.snapshot(), stale.subList(0, read.rows()));
  }

  private WriteBatch withKeptCopies(Snapshot<DocumentBatch> snapshot, List<Stale> asked) {
    var batch = new WriteBatch(snapshot, asked, List.of());
    return snapshot.marks().hasKeptCopies()
        ? new WriteBatch(snapshot, asked, keptCopies.of(snapshot.generation().id(), batch.ids()))
        : batch;
  }

  /** The generations for which a call that failed has left writes to undo. */
  Set<Long> withLeftOver() {
    return Set.copyOf(leftOver.keySet());
  }

  private Redo begin(long generation, List<Stale> stale) {
    return new Redo(Objects.requireNonNullElse(leftOver.remove(generation), List.of()), stale);
  }

  private void keepUndone(long generation, Redo redo, RuntimeException failure) {
    if (!redo.undone.isEmpty() && !(failure instanceof GenerationGone)) {
      leftOver.merge(
          generation,
          List.copyOf(redo.undone),
          (one, other) -> Stream.concat(one.stream(), other.stream()).toList());
    }
  }
}
