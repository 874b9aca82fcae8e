package io.searchsync.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.base.Failures;
import io.searchsync.base.Meters;
import io.searchsync.config.Settings;
import io.searchsync.control.Generation;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.PlacedId;
import io.searchsync.schema.read.DocumentBatch;
import io.searchsync.search.BulkReply;
import io.searchsync.search.PhysicalIndex;
import io.searchsync.search.SearchCluster;
import io.searchsync.search.SearchException;
import io.searchsync.source.Timeline;
import io.searchsync.write.Snapshots.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Sends a batch in requests of bounded size. */
@Component
class BulkSender {
  /**
   * @param operations the batch's own, without the deletes of copies left behind
   * @param failure of a whole request, after which no further one was sent
   */
  record Sent(List<Operation> operations, Receipts receipts, @Nullable RuntimeException failure) {}

  private final SearchCluster cluster;
  private final Timeline timeline;
  private final Meters meters;
  private final long maxBytes;

  /**
   * By generation: a size under the one that drew a 413. It expires, since the limit may be raised.
   */
  private final Cache<Long, Long> learnedLimits =
      Caffeine.newBuilder()
          .expireAfterWrite(Duration.ofMinutes(10))
          .executor(Runnable::run)
          .build();

  BulkSender(SearchCluster cluster, Timeline timeline, Meters meters, Settings settings) {
    this.cluster = cluster;
    this.timeline = timeline;
    this.meters = meters;
    maxBytes = settings.write().maxBulkSize().toBytes();
  }

  /**
   * An old copy goes only once the new one is in, so that a document that the index refuses keeps
   * its last good version.
   *
   * @param onProgress run after each request that the cluster answers
   */
  Sent send(WriteBatch batch, Runnable onProgress) {
    Snapshot<DocumentBatch> snapshot = batch.snapshot();
    var receipts = new Receipts();
    var requests = new Requests(snapshot.generation(), receipts, onProgress);
    List<Operation> operations =
        Operation.plan(
            snapshot.value(),
            snapshot.version(),
            snapshot.model().routing() != null,
            batch.wanted());
    try {
      requests.sendAll(operations);
      Set<DocumentId> failed = receipts.failed();
      List<PlacedId> replaced =
          batch.copies().stream().filter(copy -> !failed.contains(copy.id())).toList();
      requests.sendAll(Operation.planLeftBehind(snapshot.value(), snapshot.version(), replaced));
      return new Sent(operations, receipts, null);
    } catch (RuntimeException e) {
      return new Sent(operations, receipts, e);
    }
  }

  private final class Requests {
    private final Generation generation;
    private final Receipts receipts;
    private final Runnable onProgress;

    Requests(Generation generation, Receipts receipts, Runnable onProgress) {
      this.generation = generation;
      this.receipts = receipts;
      this.onProgress = onProgress;
    }

    void sendAll(List<Operation> operations) {
      long limit =
          Objects.requireNonNullElse(learnedLimits.getIfPresent(generation.id()), maxBytes);
      int from = 0;
      long bytes = 0;
      for (int next = 0; next < operations.size(); next++) {
        bytes += operations.get(next).approximateBytes();
        if (bytes > limit && next > from) {
          send(operations.subList(from, next));
          from = next;
          bytes = operations.get(next).approximateBytes();
        }
      }
      if (from < operations.size()) {
        send(operations.subList(from, operations.size()));
      }
    }

    private void send(List<Operation> operations) {
      Meters.OfIndex indexMeters = meters.of(generation.index());
      List<BulkReply.Item> items;
      long started = System.nanoTime();
      try {
        items = cluster.bulk(PhysicalIndex.writeAlias(generation.physicalName()), operations);
      } catch (SearchException e) {
        indexMeters.bulkErrors().increment();
        if (e.status() != 413) {
          throw e;
        }
        split(operations);
        return;
      }
      indexMeters.bulks().record(System.nanoTime() - started, TimeUnit.NANOSECONDS);
      if (items.size() != operations.size()) {
        throw new Failures.Explained(
            "Elasticsearch: a bulk request of %d items got %d answers"
                .formatted(operations.size(), items.size()));
      }
      LongPredicate issued = timeline.issuedByNow();
      int turnedAway = receipts.turnedAway.size();
      for (int i = 0; i < operations.size(); i++) {
        receipts.judge(operations.get(i), items.get(i), issued);
      }
      if (receipts.turnedAway.size() > turnedAway) {
        indexMeters.bulkErrors().increment();
      }
      onProgress.run();
    }

    private void split(List<Operation> operations) {
      long bytes = operations.stream().mapToLong(Operation::approximateBytes).sum();
      learnedLimits.asMap().merge(generation.id(), Math.min(maxBytes, bytes / 2), Math::min);
      int half = operations.size() / 2;
      if (half == 0) {
        receipts.tooLarge(operations.get(0));
      } else {
        send(operations.subList(0, half));
        send(operations.subList(half, operations.size()));
      }
    }
  }
}
