package io.searchsync.write;

import io.searchsync.control.GenerationGone;
import io.searchsync.control.Generation;
import io.searchsync.control.StreamMeters;
import io.searchsync.base.Meters;
import io.searchsync.base.Pause;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.schema.key.KeyRange;
import io.searchsync.write.Snapshots.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * The one write path: read documents in a snapshot, send them at its version, record what was
 * refused. When a call returns, each of its documents is written or dead-lettered. When it throws,
 * the caller repeats it, and so reads again.
 */
@Component
public class DocumentWriter {
  /**
   * @param resumeAfter the last id covered, or null at the end of the range
   */
  public record Page(int rows, @Nullable String resumeAfter) {}

  private static final int FRUITLESS_ATTEMPTS = 5;

  private final Snapshots snapshots;
  private final BatchSizes sizes;
  private final Settlement settlement;
  private final Meters meters;
  private final StreamMeters streamMeters;
  private final WriteGate gate;

  /** By generation: what a call that failed had yet to undo. The next call takes it on. */
  private final Map<Long, List<Stale>> leftOver = new ConcurrentHashMap<>();

  DocumentWriter(
      Snapshots snapshots,
      BatchSizes sizes,
      Settlement settlement,
      Meters meters,
      StreamMeters streamMeters,
      WriteGate gate) {
    this.snapshots = snapshots;
    this.sizes = sizes;
    this.settlement = settlement;
    this.meters = meters;
    this.streamMeters = streamMeters;
    this.gate = gate;
  }

  /** Whether a write by this instance has already covered a change stamped {@code tick}. */
  public boolean covered(long generation, Stale stale, long tick) {
    return stale.oldRouting() == null && settlement.reached(generation, stale.id(), tick);
  }

  /**
   * Makes these documents equal to their rows, deleting those that have none.
   *
   * @param tick the changes' latest stamp, or a fresh tick for work that no change caused
   * @return the ids that were dead-lettered
   */
  public Set<String> write(long generation, List<Stale> stale, long tick) {
    return write(generation, stale, tick, () -> {});
  }

  /** The same, with a call of {@code onProgress} after each request that the cluster answers. */
  public Set<String> write(long generation, List<Stale> stale, long tick, Runnable onProgress) {
    return withRedo(
        generation,
        redo -> {
          repeatUntilSettled(generation, stale, tick, redo, onProgress);
          return redo.refused;
        });
  }

  /** Writes the first rows of a range, {@code most} at the most. Deletes nothing. */
  public Page writeRange(Generation generation, KeyRange range, int most, long tick) {
    return withRedo(
        generation.id(),
        redo -> {
          Settlement.Attempt attempt =
              settlement.begin(redo, meters.of(generation.index()), () -> {});
          Snapshot<DocumentBatch> snapshot =
              sizes.read(
                  generation.id(),
                  most,
                  rows ->
                      snapshots.read(
                          generation.id(),
                          tick,
                          (connection, model) -> model.reader().range(connection, range, rows)));
          settlement.settle(attempt, snapshot, List.of());
          repeatUntilSettled(generation.id(), List.of(), tick, redo, () -> {});
          DocumentBatch batch = snapshot.value();
          return new Page(batch.documents().size() + batch.refusals().size(), batch.resumeAfter());
        });
  }

  /** The generations for which a call that failed has left writes to undo. */
  Set<Long> withLeftOver() {
    return Set.copyOf(leftOver.keySet());
  }

  private <T> T withRedo(long generation, Function<Redo, T> work) {
    var redo = new Redo();
    Objects.requireNonNullElse(leftOver.remove(generation), List.<Stale>of()).forEach(redo::undo);
    try {
      return gate.pass(snapshots.generation(generation), () -> work.apply(redo));
    } catch (RuntimeException e) {
      if (!redo.undone.isEmpty() && !(e instanceof GenerationGone)) {
        leftOver.merge(
            generation,
            List.copyOf(redo.undone),
            (one, other) -> Stream.concat(one.stream(), other.stream()).toList());
      }
      throw e;
    }
  }

  private void repeatUntilSettled(
      long generation, List<Stale> stale, long tick, Redo redo, Runnable onProgress) {
    List<Stale> remaining = Stream.concat(redo.take().stream(), stale.stream()).toList();
    int fruitless = 0;
    while (!remaining.isEmpty()) {
      for (int from = 0; from < remaining.size(); ) {
        Settlement.Attempt attempt =
            settlement.begin(redo, streamMeters.of(generation), onProgress);
        from += writeSome(generation, remaining.subList(from, remaining.size()), tick, attempt);
      }
      fruitless = redo.size() < remaining.size() ? 0 : fruitless + 1;
      if (redo.cause != null) {
        if (fruitless >= FRUITLESS_ATTEMPTS || !redo.worthRetryingNow()) {
          throw redo.cause;
        }
        Pause.millis(Pause.backoffMillis(fruitless));
      }
      remaining = redo.take();
    }
  }

  private int writeSome(long generation, List<Stale> stale, long tick, Settlement.Attempt attempt) {
    var taken = new AtomicInteger();
    Snapshot<DocumentBatch> snapshot =
        sizes.read(
            generation,
            stale.size(),
            rows -> {
              taken.set(rows);
              List<String> ids = stale.subList(0, rows).stream().map(Stale::id).toList();
              return snapshots.read(
                  generation, tick, (connection, model) -> model.reader().byIds(connection, ids));
            });
    settlement.settle(attempt, snapshot, stale.subList(0, taken.get()));
    return taken.get();
  }
}
