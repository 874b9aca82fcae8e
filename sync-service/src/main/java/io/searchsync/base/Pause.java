package io.searchsync.base;

import java.util.concurrent.ThreadLocalRandom;

/** Sleeps that end, by an unchecked exception, when the service stops. */
public final class Pause {
  private Pause() {}

  /** The thread was interrupted, so its work is to be left as a crash would leave it. */
  public static final class Stopped extends RuntimeException {
    public Stopped(InterruptedException cause) {
      super("The service is stopping.", cause);
      Thread.currentThread().interrupt();
    }
  }

  public static void millis(long millis) {
    if (millis == 0) {
      return;
    }
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }

  /**
   * 50 ms after the first failure, doubling up to 3 s, with jitter so that instances drift apart.
   */
  public static long backoffMillis(int failures) {
    long ceiling = Math.min(3000, 25L << Math.min(failures, 8));
    return ceiling - ThreadLocalRandom.current().nextLong(ceiling / 4);
  }
}
