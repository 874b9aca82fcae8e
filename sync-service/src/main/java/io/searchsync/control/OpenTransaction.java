package io.searchsync.control;

import io.searchsync.base.Pause;
import io.searchsync.base.Threads;
import io.searchsync.config.StateSettings;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/**
 * Transactions on one index that may have to wait for the cluster, with the index locked and
 * nothing else held up.
 *
 * <p>In MySQL the transaction stays open, and is kept alive: the server hangs up on one that is
 * silent for a few seconds, which is meant for a frozen process. In the embedded store an open one
 * would keep all others from writing. There it is rolled back when it comes to the calls, and run
 * again after them, while a lock in this process stands in for the index's row.
 */
@Component
public class OpenTransaction {
  /** Ends the first run of a transaction. */
  private static final class Suspended extends RuntimeException {
    private final transient Runnable calls;

    Suspended(Runnable calls) {
      super(null, null, false, false);
      this.calls = calls;
    }
  }

  /** Set during the second run: how the calls ended. */
  private static final ThreadLocal<Future<?>> made = new ThreadLocal<>();

  private final Map<String, Lock> locks = new ConcurrentHashMap<>();
  private final ControlSchema control;
  private final ExecutorService callers = Executors.newCachedThreadPool(Threads.named("call"));

  OpenTransaction(ControlSchema control) {
    this.control = control;
  }

  /**
   * @param work may call {@link #await} once. Before that, it must change nothing but the control
   *     schema.
   */
  public <T> T on(String index, Supplier<T> work) {
    if (!embedded()) {
      return control.transaction(work);
    }
    Lock lock = locks.computeIfAbsent(index, unused -> new ReentrantLock());
    lock.lock();
    try {
      return control.transaction(work);
    } catch (Suspended suspended) {
      var calls = new FutureTask<>(suspended.calls, true);
      calls.run();
      made.set(calls);
      return control.transaction(work);
    } finally {
      made.remove();
      lock.unlock();
    }
  }

  private boolean embedded() {
    return control.store().kind() == StateSettings.Store.EMBEDDED;
  }

  /**
   * @param calls run on another thread, so they must leave the control schema alone
   */
  public void await(Runnable calls) {
    if (embedded() && made.get() == null) {
      throw new Suspended(calls);
    }
    Future<?> running = embedded() ? made.get() : callers.submit(calls);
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
