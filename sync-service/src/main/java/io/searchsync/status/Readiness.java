package io.searchsync.status;

import io.searchsync.base.Pause;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Whether start-up is over, and if not, what it is waiting for. */
@Component
public class Readiness {
  private final CountDownLatch ready = new CountDownLatch(1);
  private volatile String waitingFor = "start-up";
  private volatile long readyNanos;
  private volatile @Nullable String doubt;

  public void waitingFor(String what) {
    waitingFor = what;
  }

  public String waitingFor() {
    return doubt().map("the operator. "::concat).orElse(waitingFor);
  }

  /** Why start-up will not go on without the operator's word, or null once it does. */
  public void setDoubt(@Nullable String reason) {
    doubt = reason;
  }

  public Optional<String> doubt() {
    return Optional.ofNullable(doubt);
  }

  public void markReady() {
    readyNanos = System.nanoTime();
    ready.countDown();
  }

  public boolean isReady() {
    return ready.getCount() == 0;
  }

  public boolean await(Duration timeout) {
    try {
      return ready.await(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      throw new Pause.Stopped(e);
    }
  }

  Duration age() {
    return isReady() ? Duration.ofNanos(System.nanoTime() - readyNanos) : Duration.ZERO;
  }
}
