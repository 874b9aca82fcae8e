package io.searchsync.base;

import java.time.Duration;

/** Stands still until it is moved. */
public final class ManualTicker implements Ticker {
  private long nanos;

  @Override
  public long nanos() {
    return nanos;
  }

  public void advance(Duration time) {
    nanos += time.toNanos();
  }
}
