package io.searchsync.capture;

import io.searchsync.control.Position;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The hand-over from the binlog's thread to the publishing thread. It holds the binlog back when
 * full.
 */
final class PublishQueue {
  private static final int CAPACITY = 30_000;

  /** Everything since the last {@link #take}. */
  static final class Batch {
    final Unpublished found = new Unpublished();
    long oldestCommitMillis;

    /** No earlier than the last transaction that the findings are from. */
    Position sent;

    /**
     * The rest is as of the last event read. Only a position that follows a batch's findings may be
     * stored.
     */
    @Nullable Position position;

    long latestCommitMillis;
    long movedMillis;
    long seenTick;
    boolean barrier;
    boolean moved;

    Batch(Position sent) {
      this.sent = sent;
    }
  }

  private Batch batch;
  private @Nullable Throwable failure;

  PublishQueue(Position sent) {
    batch = new Batch(sent);
  }

  /** A transaction has begun to arrive. */
  synchronized void received(Position sent) {
    batch.sent = sent;
  }

  synchronized void add(Unpublished found, long commitMillis) throws InterruptedException {
    while (batch.found.size() >= CAPACITY && failure == null) {
      wait();
    }
    if (batch.found.size() == 0) {
      batch.oldestCommitMillis = commitMillis;
    }
    batch.found.addAll(found);
    notifyAll();
  }

  /**
   * @param position where to resume so that nothing is missed: the last boundary between
   *     transactions
   */
  synchronized void reached(Position position, long commitMillis) {
    batch.position = position;
    batch.latestCommitMillis = commitMillis;
    batch.movedMillis = System.currentTimeMillis();
    batch.moved = true;
  }

  synchronized void sawTick(long tick, boolean barrier) {
    batch.seenTick = tick;
    if (barrier) {
      batch.barrier = true;
      notifyAll();
    }
  }

  /** The first failure stands, and ends the session. */
  synchronized void fail(Throwable cause) {
    if (failure == null) {
      failure = cause;
    }
    notifyAll();
  }

  synchronized @Nullable Throwable failure() {
    return failure;
  }

  /** Waits for something to publish, or for the timeout. */
  synchronized Batch take(long timeoutMillis) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
    while (batch.found.size() == 0
        && !batch.barrier
        && failure == null
        && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    Batch taken = batch;
    batch = new Batch(taken.sent);
    notifyAll();
    return taken;
  }
}
