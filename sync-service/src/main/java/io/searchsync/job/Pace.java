package io.searchsync.job;

import io.searchsync.base.Ticker;
import io.searchsync.config.WriteSettings;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/**
 * Makes tasks yield to live changes: while those flow, one worker takes small pages, so that no
 * change queues behind a large request.
 */
@Component
public class Pace {
  private static final int YIELDING_PAGE = 500;

  /** Fewer batches than this in a second are a trickle, which rarely meets a large request. */
  private static final int FLOWING = 10;

  private final long[] recentNanos = new long[FLOWING];
  private int next;

  private final Ticker ticker;

  Pace(Ticker ticker) {
    this.ticker = ticker;
    Arrays.fill(recentNanos, ticker.nanos() - TimeUnit.HOURS.toNanos(1));
  }

  public synchronized void noteLiveWork() {
    recentNanos[next] = ticker.nanos();
    next = (next + 1) % FLOWING;
  }

  synchronized boolean yielding() {
    return ticker.nanos() - recentNanos[next] < TimeUnit.SECONDS.toNanos(1);
  }

  public int pageSize(int rate) {
    int page = yielding() ? YIELDING_PAGE : WriteSettings.MOST_DOCUMENTS;
    return rate > 0 ? Math.min(page, Math.max(1, rate / 2)) : page;
  }
}
