package io.searchsync.write;

import io.searchsync.base.Meters;
import io.searchsync.base.Ticker;
import io.searchsync.control.DeadLetters;
import io.searchsync.control.Generation;
import io.searchsync.control.KeptCopies;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.search.SearchException;
import io.searchsync.source.Timeline;
import io.searchsync.write.Snapshots.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Records what became of each document of a batch that was sent. */
@Component
class Settlement {
  /**
   * Well under {@code gc_deletes}. An older snapshot may have outlived the tombstone that should
   * stop it.
   */
  private static final Duration OLDEST_SNAPSHOT = Duration.ofMinutes(1);

  private final Timeline timeline;
  private final DeadLetters deadLetters;
  private final KeptCopies keptCopies;
  private final Ticker ticker;
  private final WrittenVersions written = new WrittenVersions();

  Settlement(Timeline timeline, DeadLetters deadLetters, KeptCopies keptCopies, Ticker ticker) {
    this.timeline = timeline;
    this.deadLetters = deadLetters;
    this.keptCopies = keptCopies;
    this.ticker = ticker;
  }

  /** Whether this instance has settled the document at that version or a later one. */
  boolean reached(long generation, DocumentId id, long version) {
    return written.reached(generation, id.text(), version);
  }

  /**
   * Afterwards each document is written, or dead-lettered, or in the redo. Throws the failure of a
   * whole request.
   */
  void settle(WriteBatch batch, BulkSender.Sent sent, Redo redo, Meters.OfIndex meters) {
    Receipts receipts = sent.receipts();
    receipts.created.stream()
        .filter(operation -> overtaken(batch.snapshot(), operation))
        .forEach(operation -> redo.undo(operation.sentCopy()));
    boolean formerPrimary = !timeline.isOfThisEra(batch.snapshot().moment());
    if (formerPrimary) {
      // The failover's reconcile may have passed these documents already.
      sent.operations().forEach(operation -> redo.undo(operation.sentCopy()));
    }
    if (formerPrimary && sent.failure() instanceof SearchException) {
      // The request may yet arrive, and the job that would repeat it be lost with that primary.
      batch.wanted().forEach(redo::again);
    } else if (sent.failure() != null) {
      throw sent.failure();
    }
    if (receipts.whyTurnedAway != null) {
      redo.turnedAway(receipts.whyTurnedAway);
      receipts.turnedAway.forEach(operation -> redo.again(operation.stale()));
      Set<DocumentId> again = redo.unsettled();
      batch.copies().stream()
          .filter(copy -> again.contains(copy.id()))
          .map(Stale::of)
          .forEach(redo::again);
    }
    List<DeadLetters.Refused> refused =
        Stream.concat(
                receipts.refused.stream(),
                batch.snapshot().value().refusals().stream().map(DeadLetters.Refused::of))
            .toList();
    record(batch, refused, redo);
    meters.documentsWritten().increment(receipts.written);
    meters.documentsRefused().increment(refused.size());
  }

  private void record(WriteBatch batch, List<DeadLetters.Refused> refused, Redo redo) {
    Generation generation = batch.snapshot().generation();
    long version = batch.snapshot().version();
    Set<DocumentId> unsettled = redo.unsettled();
    Set<DocumentId> refusedIds =
        refused.stream().map(DeadLetters.Refused::id).collect(Collectors.toSet());
    keptCopies.keep(
        generation.id(),
        batch.copies().stream().filter(copy -> refusedIds.contains(copy.id())).toList());
    deadLetters.add(generation, version, refused);
    redo.refused.addAll(refusedIds);

    Predicate<DocumentId> good = id -> !unsettled.contains(id) && !refusedIds.contains(id);
    keptCopies.forget(
        generation.id(), batch.kept().stream().filter(copy -> good.test(copy.id())).toList());
    if (batch.snapshot().marks().hasDeadLetters()) {
      deadLetters.clear(generation.id(), batch.ids().stream().filter(good).toList(), version);
    }
    for (Stale one : batch.asked()) {
      if (!unsettled.contains(one.id())) {
        written.put(generation.id(), one.id().text(), version);
      }
    }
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
  private boolean overtaken(Snapshot<DocumentBatch> snapshot, Operation operation) {
    return ticker.nanos() - snapshot.moment().openedNanos() > OLDEST_SNAPSHOT.toNanos()
        || reached(snapshot.generation().id(), operation.id(), snapshot.version() + 1);
  }
}
