package io.searchsync.kafka;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * How far one assigned partition may be committed. The polling thread owns it; writers only settle
 * deliveries.
 */
public final class PartitionProgress {
  /** The records of one poll. */
  public final class Delivery {
    private final long nextOffset;
    private final AtomicInteger unsettled = new AtomicInteger();

    private Delivery(long nextOffset) {
      this.nextOffset = nextOffset;
    }

    public Delivery hold() {
      unsettled.incrementAndGet();
      return this;
    }

    public void settle() {
      unsettled.decrementAndGet();
    }

    /** Once the partition has gone elsewhere, holding this delivery keeps no offset back. */
    public boolean revoked() {
      return revoked;
    }
  }

  private final Deque<Delivery> deliveries = new ArrayDeque<>();
  private volatile boolean revoked;
  private long settledUpTo = -1;
  private long committed = -1;

  public Delivery deliver(long nextOffset) {
    var delivery = new Delivery(nextOffset);
    deliveries.add(delivery);
    return delivery;
  }

  /** The offset to commit, if it has moved. */
  public OptionalLong uncommitted() {
    while (!deliveries.isEmpty() && deliveries.getFirst().unsettled.get() == 0) {
      settledUpTo = deliveries.removeFirst().nextOffset;
    }
    return settledUpTo > committed ? OptionalLong.of(settledUpTo) : OptionalLong.empty();
  }

  boolean idle() {
    return deliveries.isEmpty() && settledUpTo <= committed;
  }

  void committed(long offset) {
    committed = Math.max(committed, offset);
  }

  public void revoke() {
    revoked = true;
  }
}
