package io.searchsync.status;

import io.searchsync.runtime.Pause;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/** Whether start-up is over, and if not, what it is waiting for. */
@Component
public class Readiness {
  private final CountDownLatch ready = new CountDownLatch(1);
  private volatile String waitingFor = "start-up";
  private volatile long readyNanos;

  public void waitingFor(String what) {
    waitingFor = what;
  }

  public String waitingFor() {
    return waitingFor;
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
