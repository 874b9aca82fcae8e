package io.searchsync.ops.driver;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Threads that do not keep the JVM alive. */
public final class Daemons {
  public static final ExecutorService POOL =
      Executors.newCachedThreadPool(
          work -> {
            var thread = new Thread(work, "ops");
            thread.setDaemon(true);
            return thread;
          });

  private Daemons() {}

  public static CompletableFuture<Void> run(Runnable work) {
    return CompletableFuture.runAsync(work, POOL);
  }
}
