package io.searchsync.write;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.config.Settings;
import io.searchsync.control.Generation;
import io.searchsync.source.Timeline;
import io.searchsync.control.DeadLetters;
import io.searchsync.base.Failures;
import io.searchsync.base.Meters;
import io.searchsync.search.BulkReply;
import io.searchsync.search.PhysicalIndex;
import io.searchsync.search.SearchCluster;
import io.searchsync.search.SearchException;
import io.searchsync.search.WriteFault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/** Sends operations in requests of bounded size, and judges each item. */
@Component
class BulkSender {
  private static final Pattern STORED_VERSION = Pattern.compile("current version \\[(\\d{1,19})]");
  private static final Pattern FIELD =
      Pattern.compile(
          "(?:field(?: name)? ?=?|dynamic introduction of|mapping for) ?[\\[\"]([^\\]\"]+)");

  /** What became of the operations. */
  static final class Outcome {
    private final Predicate<Operation> overtaken;
    private final Runnable onProgress;
    int written;

    /** Overtaken, and yet they created their documents. */
    final List<Operation> revived = new ArrayList<>();

    final List<Operation> turnedAway = new ArrayList<>();
    final List<DeadLetters.Refused> refused = new ArrayList<>();
    @Nullable SearchException whyTurnedAway;

    /**
     * @param overtaken asked once an operation is answered: whether a newer one may have come first
     * @param onProgress run after each request that is answered
     */
    Outcome(Predicate<Operation> overtaken, Runnable onProgress) {
      this.overtaken = overtaken;
      this.onProgress = onProgress;
    }
  }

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
   * Adds to {@code outcome}, which stays true as far as it goes if a later request fails.
   *
   * @throws SearchException if a whole request fails
   */
  void send(Generation generation, List<Operation> operations, Outcome outcome) {
    long limit = Objects.requireNonNullElse(learnedLimits.getIfPresent(generation.id()), maxBytes);
    int from = 0;
    long bytes = 0;
    for (int next = 0; next < operations.size(); next++) {
      bytes += operations.get(next).approximateBytes();
      if (bytes > limit && next > from) {
        request(generation, operations.subList(from, next), outcome);
        from = next;
        bytes = operations.get(next).approximateBytes();
      }
    }
    if (from < operations.size()) {
      request(generation, operations.subList(from, operations.size()), outcome);
    }
  }

  private void request(Generation generation, List<Operation> operations, Outcome outcome) {
    Meters.OfIndex indexMeters = meters.of(generation.index());
    List<BulkReply.Item> items;
    long started = System.nanoTime();
    try {
      var body = new BulkBody(operations);
      items =
          cluster.bulk(
              PhysicalIndex.writeAlias(generation.physicalName()), body.bytes(), body.size());
    } catch (SearchException e) {
      indexMeters.bulkErrors().increment();
      if (e.status() != 413) {
        throw e;
      }
      split(generation, operations, outcome);
      return;
    }
    indexMeters.bulks().record(System.nanoTime() - started, TimeUnit.NANOSECONDS);
    if (items.size() != operations.size()) {
      throw new Failures.Explained(
          "Elasticsearch: a bulk request of %d items got %d answers"
              .formatted(operations.size(), items.size()));
    }
    int turnedAway = outcome.turnedAway.size();
    var freshTick = new AtomicLong();
    for (int i = 0; i < operations.size(); i++) {
      judge(operations.get(i), items.get(i), freshTick, outcome);
    }
    if (outcome.turnedAway.size() > turnedAway) {
      indexMeters.bulkErrors().increment();
    }
    outcome.onProgress.run();
  }

  private void split(Generation generation, List<Operation> operations, Outcome outcome) {
    long bytes = operations.stream().mapToLong(Operation::approximateBytes).sum();
    learnedLimits.asMap().merge(generation.id(), Math.min(maxBytes, bytes / 2), Math::min);
    int half = operations.size() / 2;
    if (half > 0) {
      request(generation, operations.subList(0, half), outcome);
      request(generation, operations.subList(half, operations.size()), outcome);
      return;
    }
    Operation alone = operations.get(0);
    outcome.refused.add(
        new DeadLetters.Refused(
            alone.id(),
            "request_too_large",
            null,
            "The cluster answered 413 to this document alone, of about %d bytes. Raise http.max_content_length, or a proxy's limit."
                .formatted(alone.approximateBytes())));
  }

  private void judge(
      Operation operation, BulkReply.Item item, AtomicLong freshTick, Outcome outcome) {
    int status = item.status();
    JsonNode error = item.error();
    if (error.isMissingNode() && (status == 200 || status == 201 || status == 404)) {
      outcome.written++;
      if (status == 201 && outcome.overtaken.test(operation)) {
        outcome.revived.add(operation);
      }
      return;
    }
    var fault = WriteFault.of(item);
    String reason = fault.reason();
    if (status == 409) {
      if (aheadOfClock(operation, reason, freshTick)) {
        outcome.refused.add(
            new DeadLetters.Refused(
                operation.id(),
                "version_ahead",
                null,
                reason
                    + ". Something else wrote this document with a version ahead of the clock. Reindex to replace it."));
      }
    } else if (fault.isOfTheDocument()) {
      Matcher field = FIELD.matcher(reason);
      outcome.refused.add(
          new DeadLetters.Refused(
              operation.id(), fault.type(), field.find() ? field.group(1) : null, reason));
    } else {
      outcome.turnedAway.add(operation);
      outcome.whyTurnedAway = fault.asOutage(operation.id());
    }
  }

  /**
   * A conflict means that a newer snapshot got there first, unless no snapshot can have had that
   * version.
   */
  private boolean aheadOfClock(Operation operation, String reason, AtomicLong freshTick) {
    Matcher stored = STORED_VERSION.matcher(reason);
    if (!stored.find()) {
      return false;
    }
    long version = Long.parseLong(stored.group(1));
    if (version <= Math.max(operation.version(), timeline.highestSeen())) {
      return false;
    }
    if (freshTick.get() == 0) {
      freshTick.set(timeline.tick());
    }
    return version > freshTick.get();
  }
}
