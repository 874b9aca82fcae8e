package io.searchsync.reconciler;

/** How many documents a range holds, and the sum of one of their fields. */
public record Digest(long count, long sum) {
  public static final Digest EMPTY = new Digest(0, 0);

  public Digest plus(long value) {
    return new Digest(count + 1, sum + value);
  }
}
