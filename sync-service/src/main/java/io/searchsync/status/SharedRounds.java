package io.searchsync.status;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Lets many calls wait for the same slow work, with one thread and one load on the servers for each
 * key. A call is answered by the first round that begins after it.
 */
final class SharedRounds<K, T> {
  /** The work. */
  @FunctionalInterface
  interface Round<K, T> {
    /**
     * @param waiting to be told before each pause what is awaited. It throws once no call is left.
     */
    T run(K key, Consumer<String> waiting);
  }

  private static final class Line<T> {
    final List<CompletableFuture<T>> next = new ArrayList<>();
    volatile String waitingFor = "the servers to answer";
  }

  private final Round<K, T> round;
  private final Executor threads;
  private final Map<K, Line<T>> lines = new HashMap<>();

  SharedRounds(Round<K, T> round, Executor threads) {
    this.round = round;
    this.threads = threads;
  }

  /**
   * @param late makes the failure from what was still awaited at the timeout
   */
  synchronized CompletableFuture<T> join(
      K key, Duration timeout, Function<String, RuntimeException> late) {
    boolean idle = !lines.containsKey(key);
    Line<T> line = lines.computeIfAbsent(key, unused -> new Line<>());
    var call = new CompletableFuture<T>();
    line.next.removeIf(CompletableFuture::isDone);
    line.next.add(call);
    if (idle) {
      threads.execute(() -> serve(key, line));
    }
    return call.orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS)
        .exceptionallyCompose(
            failure ->
                CompletableFuture.failedFuture(
                    failure instanceof TimeoutException ? late.apply(line.waitingFor) : failure));
  }

  private void serve(K key, Line<T> line) {
    for (var calls = takeNext(key, line); !calls.isEmpty(); calls = takeNext(key, line)) {
      answer(key, line, calls);
    }
  }

  private synchronized List<CompletableFuture<T>> takeNext(K key, Line<T> line) {
    List<CompletableFuture<T>> calls = line.next.stream().filter(call -> !call.isDone()).toList();
    line.next.clear();
    if (calls.isEmpty()) {
      lines.remove(key);
    }
    return calls;
  }

  private void answer(K key, Line<T> line, List<CompletableFuture<T>> calls) {
    try {
      T result =
          round.run(
              key,
              what -> {
                if (calls.stream().allMatch(CompletableFuture::isDone)) {
                  throw new CancellationException();
                }
                line.waitingFor = what;
              });
      calls.forEach(call -> call.complete(result));
    } catch (RuntimeException | Error e) {
      calls.forEach(call -> call.completeExceptionally(e));
    }
  }
}
