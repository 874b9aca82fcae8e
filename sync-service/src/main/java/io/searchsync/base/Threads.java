package io.searchsync.base;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Pools whose threads have a name and never keep the process alive. */
public final class Threads {
  private Threads() {}

  public static ThreadFactory named(String name) {
    var count = new AtomicInteger();
    return task -> {
      var thread = new Thread(task, name + "-" + count.incrementAndGet());
      thread.setDaemon(true);
      return thread;
    };
  }

  /** Interrupts whatever still runs after {@code grace}. */
  public static void stop(ExecutorService pool, Duration grace) {
    pool.shutdown();
    try {
      if (!pool.awaitTermination(grace.toMillis(), TimeUnit.MILLISECONDS)) {
        pool.shutdownNow();
      }
    } catch (InterruptedException e) {
      pool.shutdownNow();
      Thread.currentThread().interrupt();
    }
  }

  /** Waits two seconds at most for work that hangs while a server is out of reach. */
  public static void briefly(String name, Runnable work) {
    CompletableFuture.runAsync(work, task -> named(name).newThread(task).start())
        .exceptionally(unreachable -> null)
        .completeOnTimeout(null, 2, TimeUnit.SECONDS)
        .join();
  }
}
