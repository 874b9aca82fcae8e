package io.searchsync.control;

import io.searchsync.config.DataFolder;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * The clock of the one instance that has an embedded state. It ticks in memory, below a ceiling
 * that is on disk first, so that no start after a crash can make a tick twice.
 */
public final class EmbeddedClock implements Clock {
  static final String CEILING_FILE = "tick-ceiling";

  private static final long HEADROOM = TimeUnit.SECONDS.toMicros(5);

  private final DataFolder folder;
  private final LongSupplier inherited;
  private final InstantSource timeOfDay;
  private long ceiling;
  private volatile long last;

  /**
   * @param inherited the last tick of a store that the state came from, asked for at first use
   */
  public EmbeddedClock(DataFolder folder, LongSupplier inherited, InstantSource timeOfDay) {
    this.folder = folder;
    this.inherited = inherited;
    this.timeOfDay = timeOfDay;
  }

  @Override
  public long current() {
    return last > 0 ? last : stored(0);
  }

  @Override
  public synchronized long advance(boolean barrier, long floor) {
    long now = ChronoUnit.MICROS.between(Instant.EPOCH, timeOfDay.instant());
    long before = last > 0 ? last : stored(now + MARGIN);
    long tick = Math.max(now, Math.max(before, floor) + STEP);
    if (tick > ceiling) {
      folder.writeDurably(CEILING_FILE, Long.toString(tick + HEADROOM));
      ceiling = tick + HEADROOM;
    }
    last = tick;
    return tick;
  }

  /** No tick of an earlier run lies above this. */
  private long stored(long withoutCeiling) {
    return Math.max(inherited.getAsLong(), folder.readNumber(CEILING_FILE).orElse(withoutCeiling));
  }
}
