package io.searchsync.status;

import io.searchsync.apply.Barrier;
import io.searchsync.base.Failures;
import io.searchsync.base.Pause;
import io.searchsync.base.Threads;
import io.searchsync.control.Debts;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.NoSuchIndex;
import io.searchsync.control.SearchIndex;
import io.searchsync.index.IndexGuard;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.source.Upstream;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Waits until everything committed before the call is searchable or dead-lettered. */
@Component
public class IndexWait {
  /** As many calls are pending as may be. */
  public static final class Crowded extends RuntimeException {
    Crowded() {
      super(
          "%d wait calls are pending, which is the most that one instance takes. Try again when some have returned."
              .formatted(MOST_PENDING));
    }
  }

  private record Wish(String index, String gtids) {}

  /** Each keeps its connection's buffers, which take about 250 KB. */
  private static final int MOST_PENDING = 256;

  private static final long POLL_MILLIS = 50;

  private final Readiness readiness;
  private final Indices indices;
  private final IndexGuard guard;
  private final Barrier barrier;
  private final Debts debts;
  private final PhysicalIndices physical;
  private final Conditions conditions;
  private final Statuses statuses;
  private final Upstream upstream;
  private final SourceWatch source;
  private final Semaphore places = new Semaphore(MOST_PENDING);
  private final SharedRounds<Wish, IndexStatus> rounds =
      new SharedRounds<>(this::keepTrying, Executors.newCachedThreadPool(Threads.named("wait")));

  IndexWait(
      Readiness readiness,
      Indices indices,
      IndexGuard guard,
      Barrier barrier,
      Debts debts,
      PhysicalIndices physical,
      Conditions conditions,
      Statuses statuses,
      Upstream upstream,
      SourceWatch source) {
    this.source = source;
    this.upstream = upstream;
    this.readiness = readiness;
    this.indices = indices;
    this.guard = guard;
    this.barrier = barrier;
    this.debts = debts;
    this.physical = physical;
    this.conditions = conditions;
    this.statuses = statuses;
  }

  /**
   * Gives the status that the index has then. No hung server outlasts the timeout.
   *
   * @param gtids commits on the primary that a replica may not have received yet
   * @param late makes the failure from what was still awaited at the timeout
   */
  public CompletableFuture<IndexStatus> await(
      String index,
      @Nullable String gtids,
      Duration timeout,
      Function<String, RuntimeException> late) {
    if (gtids != null) {
      Upstream.requireGtids(gtids);
    }
    if (!places.tryAcquire()) {
      throw new Crowded();
    }
    return rounds
        .join(
            new Wish(index, Objects.toString(gtids, "")),
            timeout,
            what -> late.apply(what + condition(index).map(". "::concat).orElse("")))
        .whenComplete((status, failure) -> places.release());
  }

  private Optional<String> condition(String index) {
    return indices
        .find(index)
        .map(conditions::of)
        .map(
            found ->
                found.state() == IndexStatus.State.PAUSED ? "The index is paused" : found.reason());
  }

  private IndexStatus keepTrying(Wish wish, Consumer<String> waiting) {
    String index = wish.index();
    while (!readiness.await(Duration.ofMillis(POLL_MILLIS))) {
      waiting.accept(readiness.waitingFor());
    }
    for (int failures = 1; ; failures++) {
      try {
        var unused = index(index);
        upstream.await(wish.gtids(), waiting);
        if (settle(index, waiting)) {
          return statuses.of(index::equals, 1).stream()
              .findFirst()
              .orElseThrow(() -> new NoSuchIndex(index, List.of()));
        }
      } catch (NoSuchIndex | Upstream.UnfitGtids e) {
        throw e;
      } catch (RuntimeException e) {
        waiting.accept("this to be mended: " + Failures.describe(e));
        Pause.millis(Math.min(500, Pause.backoffMillis(failures)));
      }
    }
  }

  /** False if the alias moved meanwhile, to a generation that has not been waited for. */
  private boolean settle(String name, Consumer<String> waiting) {
    guard.check(index(name));
    Generation serving;
    // The job that ends the load refreshes its own instance's view, and the heartbeat any other's.
    while ((serving = indices.require(name).in(Generation.State.SERVING).orElse(null)) == null) {
      waiting.accept("the first load");
      Pause.millis(POLL_MILLIS);
    }
    long generation = serving.id();
    source.requireUnfiltered(generation);
    barrier.await(generation, waiting);
    Debts.Debt debt = debts.unpaid(generation).orElse(null);
    if (debt != null) {
      while (!debts.isPaid(debt) && serves(name, generation)) {
        waiting.accept("a reconcile, owed because " + debt.reason());
        Pause.millis(POLL_MILLIS);
      }
      physical.refresh(serving.physicalName());
    }
    guard.check(index(name)); // The tables may have stopped fitting while capture caught up.
    while (OutdatedMapping.of(index(name)).isPresent()) {
      waiting.accept("a generation whose mapping fits the tables");
      Pause.millis(4 * POLL_MILLIS);
    }
    return serves(name, generation);
  }

  private boolean serves(String name, long generation) {
    return index(name)
        .in(Generation.State.SERVING)
        .filter(serving -> serving.id() == generation)
        .isPresent();
  }

  private SearchIndex index(String name) {
    return indices.refresh().require(name);
  }
}
