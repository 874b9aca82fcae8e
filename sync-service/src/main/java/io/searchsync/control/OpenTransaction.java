package io.searchsync.control;

import io.searchsync.base.Pause;
import io.searchsync.base.Threads;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.springframework.stereotype.Component;

/**
 * Lets a transaction keep its locks while it waits for another server. MySQL hangs up on one that
 * is silent for a few seconds, which is meant for a frozen process and not for a slow cluster.
 */
@Component
public class OpenTransaction {
  private final ControlSchema control;
  private final ExecutorService callers = Executors.newCachedThreadPool(Threads.named("call"));

  OpenTransaction(ControlSchema control) {
    this.control = control;
  }

  /**
   * @param calls run on another thread, so they must leave the control schema alone
   */
  public void await(Runnable calls) {
    Future<?> running = callers.submit(calls);
    try {
      while (!endsWithinASecond(running)) {
        control.sql("SELECT 1").query(Integer.class).single();
      }
    } finally {
      running.cancel(true); // With the locks lost, no further call may be made.
    }
  }

  private static boolean endsWithinASecond(Future<?> running) {
    try {
      running.get(1, TimeUnit.SECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (InterruptedException e) {
      throw new Pause.Stopped(e);
    }
  }
}
