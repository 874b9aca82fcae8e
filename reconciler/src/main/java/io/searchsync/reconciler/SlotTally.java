package io.searchsync.reconciler;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * For hashed slots: a digest, by bucket, of the copies that the source's ids led to. After the last
 * range, a bucket in which the index holds anything else has strays.
 *
 * <p>It sums slots and not checksums, so live updates leave it right; only inserts and deletes make
 * a bucket differ.
 */
public final class SlotTally {
  /** Hashed slots lie between zero and this. */
  public static final long SLOTS = 1L << 31;

  private static final int MAX_BUCKETS = 8192;
  private static final int DOCUMENTS_PER_BUCKET = 32;
  private static final int BUCKETS_PER_REQUEST = 1024;

  /** Folds the count into the sum. Being odd, no small multiple of it wraps to zero. */
  private static final int COUNT_WEIGHT = 0x9E3779B1;

  private final int[] buckets;

  private SlotTally(int buckets) {
    this.buckets = new int[buckets];
  }

  /** An empty tally that suits about this many documents. */
  public static SlotTally sizedFor(long documents) {
    return new SlotTally(
        Integer.highestOneBit((int) Math.min(MAX_BUCKETS, documents / DOCUMENTS_PER_BUCKET + 1)));
  }

  public static SlotTally fromBytes(byte[] bytes) {
    var tally = new SlotTally(bytes.length / Integer.BYTES);
    ByteBuffer.wrap(bytes).asIntBuffer().get(tally.buckets);
    return tally;
  }

  public void add(long slot) {
    buckets[(int) (slot / width())] += fold(1, slot);
  }

  public byte[] toBytes() {
    ByteBuffer values = ByteBuffer.allocate(buckets.length * Integer.BYTES);
    values.asIntBuffer().put(buckets);
    return values.array();
  }

  /** The buckets that differ. The outer ones are open-ended, to catch slots that no hash gives. */
  public Candidates compare(IndexSide index) {
    var differing = new ArrayList<SlotRange>();
    for (int first = 0; first < buckets.length; first += BUCKETS_PER_REQUEST) {
      List<SlotRange> ranges =
          IntStream.range(first, Math.min(buckets.length, first + BUCKETS_PER_REQUEST))
              .mapToObj(this::range)
              .toList();
      List<Digest> found = index.slots(ranges);
      for (int i = 0; i < ranges.size(); i++) {
        if (fold(found.get(i).count(), found.get(i).sum()) != buckets[first + i]) {
          ranges.get(i).appendTo(differing);
        }
      }
    }
    return new Candidates(List.of(), differing, false);
  }

  private SlotRange range(int bucket) {
    return new SlotRange(
        bucket == 0 ? Long.MIN_VALUE : bucket * width(),
        bucket == buckets.length - 1 ? Long.MAX_VALUE : (bucket + 1) * width());
  }

  private long width() {
    return SLOTS / buckets.length;
  }

  private static int fold(long count, long sum) {
    return (int) (count * COUNT_WEIGHT + sum);
  }
}
