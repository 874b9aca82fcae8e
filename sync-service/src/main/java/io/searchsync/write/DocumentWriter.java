package io.searchsync.write;

import io.searchsync.control.Generation;
import io.searchsync.control.SourceClock;
import io.searchsync.deadletter.DeadLetters;
import io.searchsync.runtime.Meters;
import io.searchsync.runtime.Pause;
import io.searchsync.schema.document.DocumentBatch;
import io.searchsync.schema.document.KeyRange;
import io.searchsync.search.SearchException;
import io.searchsync.write.Snapshots.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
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

  /**
   * Well under {@code gc_deletes}. An older snapshot may have outlived the tombstone that should
   * stop it.
   */
  private static final long OLDEST_SNAPSHOT_NANOS = Duration.ofMinutes(1).toNanos();

  private static final int FRUITLESS_ATTEMPTS = 5;

  /** Taken before a snapshot is opened. */
  private record Start(long nanos, long era) {}

  private final SourceClock clock;
  private final Snapshots snapshots;
  private final BatchSizes sizes;
  private final BulkSender sender;
  private final DeadLetters deadLetters;
  private final Meters meters;
  private final WrittenVersions written = new WrittenVersions();

  DocumentWriter(
      SourceClock clock,
      Snapshots snapshots,
      BatchSizes sizes,
      BulkSender sender,
      DeadLetters deadLetters,
      Meters meters) {
    this.clock = clock;
    this.snapshots = snapshots;
    this.sizes = sizes;
    this.sender = sender;
    this.deadLetters = deadLetters;
    this.meters = meters;
  }

  /** Whether a write by this instance has already covered a change stamped {@code tick}. */
  public boolean covered(long generation, Stale stale, long tick) {
    return stale.oldRouting() == null && written.reached(generation, stale.id(), tick);
  }

  /**
   * Makes these documents equal to their rows, deleting those that have none.
   *
   * @param tick the changes' latest stamp, or a fresh tick for work that no change caused
   * @return the ids that were dead-lettered
   */
  public Set<String> write(long generation, List<Stale> stale, long tick) {
    var refused = new HashSet<String>();
    List<Stale> remaining = stale;
    int fruitless = 0;
    while (!remaining.isEmpty()) {
      var redo = new Redo();
      for (int from = 0; from < remaining.size(); ) {
        from += writeSome(generation, remaining.subList(from, remaining.size()), tick, redo);
      }
      fruitless = redo.stale.size() < remaining.size() ? 0 : fruitless + 1;
      if (redo.cause != null) {
        if (fruitless >= FRUITLESS_ATTEMPTS || !redo.worthRetryingNow()) {
          throw redo.cause;
        }
        Pause.millis(Pause.backoffMillis(fruitless));
      }
      refused.addAll(redo.refused);
      remaining = List.copyOf(redo.stale);
    }
    return refused;
  }

  /** Writes the first rows of a range, {@code most} at the most. Deletes nothing. */
  public Page writeRange(long generation, KeyRange range, int most, long tick) {
    var started = new Start(System.nanoTime(), clock.lastKnownEra());
    Snapshot<DocumentBatch> snapshot =
        sizes.read(
            generation,
            most,
            rows ->
                snapshots.read(
                    generation,
                    tick,
                    (connection, model) -> model.reader().range(connection, range, rows)));
    var redo = new Redo();
    settle(snapshot, List.of(), started, redo);
    write(generation, List.copyOf(redo.stale), tick);
    DocumentBatch batch = snapshot.value();
    return new Page(batch.documents().size() + batch.refusals().size(), batch.resumeAfter());
  }

  /** What an attempt leaves to be read and sent again, and what it gave up on. */
  private static final class Redo {
    final Set<Stale> stale = new LinkedHashSet<>();
    final Set<String> refused = new HashSet<>();
    @Nullable SearchException cause;

    /**
     * A full queue drains in a moment. A block or a lost shard does not, and must not hold a
     * thread.
     */
    boolean worthRetryingNow() {
      return cause != null
          && cause.status() == 429
          && !cause.type().equals("cluster_block_exception");
    }
  }

  private int writeSome(long generation, List<Stale> stale, long tick, Redo redo) {
    var started = new Start(System.nanoTime(), clock.lastKnownEra());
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
    List<Stale> asked = stale.subList(0, taken.get());
    Set<String> unsettled = settle(snapshot, asked, started, redo);
    for (Stale one : asked) {
      if (!unsettled.contains(one.id())) {
        written.put(generation, one.id(), snapshot.version());
      }
    }
    return asked.size();
  }

  /** Gives the ids that must be done again. */
  private Set<String> settle(
      Snapshot<DocumentBatch> snapshot, List<Stale> asked, Start started, Redo redo) {
    Generation generation = snapshot.generation();
    List<Operation> operations = Operation.plan(snapshot, asked);
    // 1. This snapshot holds a row. 2. The row is deleted, and a newer write deletes its document.
    // 3. The shard reopens, or time passes, and the tombstone is forgotten.
    // 4. This write arrives and creates the document.
    // So whatever was created behind a newer write, or very late, is read again.
    Predicate<Operation> overtaken =
        operation ->
            System.nanoTime() - started.nanos() > OLDEST_SNAPSHOT_NANOS
                || written.reached(generation.id(), operation.id(), snapshot.version() + 1);
    BulkSender.Outcome outcome;
    try {
      outcome = sender.send(generation, operations, overtaken);
    } catch (SearchException e) {
      if (!fromFormerPrimary(started, operations, redo)) {
        throw e;
      }
      // The request may yet arrive, and the job that would repeat it be lost with that primary.
      snapshot.value().refusals().forEach(refusal -> redo.stale.add(Stale.of(refusal.id())));
      return asked.stream().map(Stale::id).collect(Collectors.toSet());
    }
    outcome.revived.forEach(operation -> redo.stale.add(operation.sentCopy()));
    var unused = fromFormerPrimary(started, operations, redo);
    outcome.turnedAway.forEach(operation -> redo.stale.add(operation.stale()));
    if (outcome.whyTurnedAway != null) {
      redo.cause = outcome.whyTurnedAway;
    }
    Set<String> unsettled =
        outcome.turnedAway.stream().map(Operation::id).collect(Collectors.toSet());

    var refused = new ArrayList<>(outcome.refused);
    snapshot.value().refusals().forEach(refusal -> refused.add(DeadLetters.Refused.of(refusal)));
    deadLetters.add(generation, snapshot.version(), refused);
    refused.forEach(entry -> redo.refused.add(entry.id()));
    if (snapshot.hasDeadLetters()) {
      var good = new HashSet<String>();
      asked.forEach(stale -> good.add(stale.id()));
      operations.forEach(operation -> good.add(operation.id()));
      good.removeAll(unsettled);
      good.removeAll(redo.refused);
      deadLetters.clear(generation.id(), good, snapshot.version());
    }
    Meters.OfIndex indexMeters = meters.of(generation.index());
    indexMeters.documentsWritten().increment(outcome.written);
    indexMeters.documentsRefused().increment(refused.size());
    return unsettled;
  }

  /**
   * If so they are to be read again, since the failover's reconcile may have passed them already.
   */
  private boolean fromFormerPrimary(Start started, List<Operation> operations, Redo redo) {
    boolean former = clock.lastKnownEra() != started.era();
    if (former) {
      operations.forEach(operation -> redo.stale.add(operation.sentCopy()));
    }
    return former;
  }
}
