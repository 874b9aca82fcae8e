package io.searchsync.ops.process;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waiting for things that other processes do. */
public final class Await {
  /** Generous, because it only ever runs out when something is wrong. */
  public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 180));

  private Await() {}

  public static void until(String what, BooleanSupplier condition) {
    until(() -> what, PATIENCE, condition);
  }

  /** Polls the condition. An exception from it ends the wait. */
  public static void until(Supplier<String> what, Duration timeout, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      Duration waited = Duration.ofNanos(System.nanoTime() - start);
      if (waited.compareTo(timeout) > 0) {
        throw new IllegalStateException(
            "Gave up after %d s of waiting for %s".formatted(waited.toSeconds(), what.get()));
      }
      pause(Duration.ofMillis(Math.min(200, 10 + waited.toMillis() / 20)));
    }
  }

  public static void pause(Duration time) {
    unchecked(
        () -> {
          Thread.sleep(time.toMillis(), time.toNanosPart() % 1_000_000);
          return time;
        });
  }

  /** Waits for work on another thread, and fails as that work failed. */
  public static <T> T result(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** Runs a blocking call whose failure the caller can do nothing about. */
  public static <T> T unchecked(Callable<T> call) {
    try {
      return call.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        Thread.currentThread().interrupt();
      }
      throw new IllegalStateException(e.toString(), e);
    }
  }
}
