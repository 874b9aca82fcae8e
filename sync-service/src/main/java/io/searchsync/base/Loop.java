package io.searchsync.base;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that repeats one step, resting in between, until it is closed. */
public final class Loop implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Loop.class);

  /**
   * Short: a thread on a dead socket ignores the interrupt, and several loops are stopped in turn.
   */
  private static final Duration STOP_DEADLINE = Duration.ofMillis(1500);

  /** One round of work. */
  @FunctionalInterface
  public interface Step {
    void run() throws Exception;
  }

  private final Thread thread;
  private final Semaphore wakeUps = new Semaphore(0);
  private volatile boolean closed;

  /** Failures of {@code step} are the caller's to report; see {@link Holdups#reporting}. */
  public Loop(String name, Duration rest, Step step) {
    thread = new Thread(() -> repeat(rest, step), name);
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler(Loop::halt);
  }

  /**
   * Without one of its loops the service would look alive and do nothing. A restart loses no
   * change.
   */
  private static void halt(Thread dead, Throwable error) {
    try {
      log.error("Exiting, because {} met {}", dead.getName(), error.toString(), error);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  public void start() {
    thread.start();
  }

  /** Cuts the current or next rest short. */
  public void wake() {
    if (wakeUps.availablePermits() == 0) {
      wakeUps.release();
    }
  }

  private void repeat(Duration rest, Step step) {
    while (!closed) {
      try {
        step.run();
      } catch (Exception e) {
        log.debug("{} failed", thread.getName(), e);
      }
      try {
        if (wakeUps.tryAcquire(rest.toMillis(), TimeUnit.MILLISECONDS)) {
          wakeUps.drainPermits();
        }
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  @Override
  public void close() {
    closeAll(List.of(this));
  }

  /** Stops them together, under one deadline. */
  public static void closeAll(List<Loop> loops) {
    for (Loop loop : loops) {
      loop.closed = true;
      loop.thread.interrupt();
    }
    long deadline = System.nanoTime() + STOP_DEADLINE.toNanos();
    try {
      for (Loop loop : loops) {
        TimeUnit.NANOSECONDS.timedJoin(loop.thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
