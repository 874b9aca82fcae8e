package io.searchsync.ops.driver;

import io.searchsync.ops.process.Await;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** A bulk request that the proxy keeps from the server until the test lets it go. */
public final class HeldBulk {
  private final Predicate<String> wanted;
  private final CompletableFuture<String> arrived = new CompletableFuture<>();
  private final CompletableFuture<Boolean> released = new CompletableFuture<>();
  private final CompletableFuture<Boolean> answered = new CompletableFuture<>();

  HeldBulk(Predicate<String> wanted) {
    this.wanted = wanted;
  }

  /** Returns the request's body. */
  public String awaitArrival() {
    Await.until("the bulk request that is to be held", arrived::isDone);
    return arrived.join();
  }

  /** Lets it go and, if it has arrived, waits until the server has dealt with it. */
  public void release() {
    released.complete(true);
    if (arrived.isDone()) {
      Await.until("the answer to the released bulk request", answered::isDone);
    }
  }

  boolean claim(String body) {
    return !released.isDone() && wanted.test(body) && arrived.complete(body);
  }

  void awaitRelease() {
    released.join();
  }

  void answered() {
    answered.complete(true);
  }
}
