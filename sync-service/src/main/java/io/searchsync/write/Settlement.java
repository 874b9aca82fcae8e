package io.searchsync.write;

import io.searchsync.control.KeptCopies;
import io.searchsync.control.Generation;
import io.searchsync.source.Timeline;
import io.searchsync.control.DeadLetters;
import io.searchsync.base.Meters;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.search.SearchException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Sends what one snapshot holds, and records what became of each document. */
@Component
class Settlement {
  /**
   * Well under {@code gc_deletes}. An older snapshot may have outlived the tombstone that should
   * stop it.
   */
  private static final long OLDEST_SNAPSHOT_NANOS = Duration.ofMinutes(1).toNanos();

  /**
   * One read and what is sent from it. It is begun before the snapshot is opened.
   *
   * @param onProgress run after each request that the cluster answers
   */
  record Attempt(long nanos, long era, Redo redo, Meters.OfIndex meters, Runnable onProgress) {}

  private final Timeline timeline;
  private final BulkSender sender;
  private final DeadLetters deadLetters;
  private final KeptCopies keptCopies;
  private final WrittenVersions written = new WrittenVersions();

  Settlement(Timeline timeline, BulkSender sender, DeadLetters deadLetters, KeptCopies keptCopies) {
    this.timeline = timeline;
    this.sender = sender;
    this.deadLetters = deadLetters;
    this.keptCopies = keptCopies;
  }

  Attempt begin(Redo redo, Meters.OfIndex meters, Runnable onProgress) {
    return new Attempt(System.nanoTime(), timeline.lastKnownEra(), redo, meters, onProgress);
  }

  /** Whether this instance has settled the document at that version or a later one. */
  boolean reached(long generation, String id, long version) {
    return written.reached(generation, id, version);
  }

  /** Afterwards each document is written, or dead-lettered, or in the attempt's redo. */
  void settle(Attempt attempt, Snapshots.Snapshot<DocumentBatch> snapshot, List<Stale> asked) {
    Generation generation = snapshot.generation();
    List<Stale> kept =
        snapshot.hasKeptCopies() ? keptCopies.of(generation.id(), ids(snapshot, asked)) : List.of();
    List<Stale> wanted =
        kept.isEmpty() ? asked : Stream.concat(asked.stream(), kept.stream()).distinct().toList();
    List<Stale> copies = wanted.stream().filter(stale -> stale.oldRouting() != null).toList();
    BulkSender.Outcome outcome = send(attempt, snapshot, wanted, copies);

    Set<String> unsettled = attempt.redo().ids();
    List<DeadLetters.Refused> refused = refused(snapshot, outcome);
    Set<String> refusedIds =
        refused.stream().map(DeadLetters.Refused::id).collect(Collectors.toSet());
    keptCopies.keep(
        generation.id(), copies.stream().filter(copy -> refusedIds.contains(copy.id())).toList());
    deadLetters.add(generation, snapshot.version(), refused);
    attempt.redo().refused.addAll(refusedIds);

    Predicate<String> good = id -> !unsettled.contains(id) && !refusedIds.contains(id);
    keptCopies.forget(generation.id(), kept.stream().filter(copy -> good.test(copy.id())).toList());
    if (snapshot.hasDeadLetters()) {
      deadLetters.clear(
          generation.id(), ids(snapshot, asked).stream().filter(good).toList(), snapshot.version());
    }
    for (Stale one : asked) {
      if (!unsettled.contains(one.id())) {
        written.put(generation.id(), one.id(), snapshot.version());
      }
    }
    attempt.meters().documentsWritten().increment(outcome.written);
    attempt.meters().documentsRefused().increment(refused.size());
  }

  /**
   * An old copy goes only once the new one is in, so that a document that the index refuses keeps
   * its last good version.
   */
  private BulkSender.Outcome send(
      Attempt attempt,
      Snapshots.Snapshot<DocumentBatch> snapshot,
      List<Stale> wanted,
      List<Stale> copies) {
    Redo redo = attempt.redo();
    List<Operation> operations = Operation.plan(snapshot, wanted);
    var outcome =
        new BulkSender.Outcome(
            operation -> overtaken(attempt, snapshot, operation), attempt.onProgress());
    try {
      sender.send(snapshot.generation(), operations, outcome);
      Set<String> failed =
          Stream.concat(
                  outcome.turnedAway.stream().map(Operation::id),
                  outcome.refused.stream().map(DeadLetters.Refused::id))
              .collect(Collectors.toSet());
      List<Stale> replaced = copies.stream().filter(copy -> !failed.contains(copy.id())).toList();
      sender.send(snapshot.generation(), Operation.planLeftBehind(snapshot, replaced), outcome);
    } catch (SearchException e) {
      if (timeline.lastKnownEra() == attempt.era()) {
        throw e;
      }
      // The request may yet arrive, and the job that would repeat it be lost with that primary.
      wanted.forEach(redo::add);
    } finally {
      outcome.revived.forEach(operation -> redo.undo(operation.sentCopy()));
      if (timeline.lastKnownEra() != attempt.era()) {
        // They came from a former primary, and the failover's reconcile may have passed them
        // already.
        operations.forEach(operation -> redo.undo(operation.sentCopy()));
      }
    }
    if (outcome.whyTurnedAway != null) {
      redo.cause = outcome.whyTurnedAway;
      outcome.turnedAway.forEach(operation -> redo.add(operation.stale()));
      Set<String> again = redo.ids();
      copies.stream().filter(copy -> again.contains(copy.id())).forEach(redo::add);
    }
    return outcome;
  }

  /**
   * Whatever was created behind a newer write, or very late, must be read again:
   *
   * <ol>
   *   <li>This snapshot holds a row.
   *   <li>The row is deleted, and a newer write deletes its document.
   *   <li>The shard reopens, or time passes, and the tombstone is forgotten.
   *   <li>This write arrives and creates the document.
   * </ol>
   */
  private boolean overtaken(
      Attempt attempt, Snapshots.Snapshot<DocumentBatch> snapshot, Operation operation) {
    return System.nanoTime() - attempt.nanos() > OLDEST_SNAPSHOT_NANOS
        || written.reached(snapshot.generation().id(), operation.id(), snapshot.version() + 1);
  }

  private static List<DeadLetters.Refused> refused(
      Snapshots.Snapshot<DocumentBatch> snapshot, BulkSender.Outcome outcome) {
    return Stream.concat(
            outcome.refused.stream(),
            snapshot.value().refusals().stream().map(DeadLetters.Refused::of))
        .toList();
  }

  private static Set<String> ids(Snapshots.Snapshot<DocumentBatch> snapshot, List<Stale> asked) {
    Set<String> ids = Operation.rowIds(snapshot.value());
    asked.forEach(stale -> ids.add(stale.id()));
    return ids;
  }
}
