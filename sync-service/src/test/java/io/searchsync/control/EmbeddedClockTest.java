package io.searchsync.control;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.config.ConfigFile;
import io.searchsync.config.DataFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedClockTest {
  @TempDir Path directory;

  private Instant now = Instant.parse("2027-01-01T00:00:00Z");

  private DataFolder folder() {
    return new DataFolder(new ConfigFile(directory.resolve("searchsync.yml"), "", Map.of()));
  }

  @Test
  void noStartMakesATickAgainWhateverTheTimeOfDayDoes() throws IOException {
    var random = new Random(1);
    long last = 0;
    try (DataFolder folder = folder()) {
      for (int start = 0; start < 20; start++) {
        var clock = new EmbeddedClock(folder, () -> 0, () -> now);
        // An old copy of the folder is known by this staying behind its indices.
        assertThat(clock.current()).isBetween(last, last + TimeUnit.SECONDS.toMicros(5));
        for (int i = random.nextInt(20); i >= 0; i--) {
          now = now.plusMillis(random.nextInt(-60_000, 70_000));
          long tick = clock.advance(false, 0);

          assertThat(tick).isGreaterThanOrEqualTo(last + Clock.STEP).isEqualTo(clock.current());
          assertThat(folder.readNumber(EmbeddedClock.CEILING_FILE).orElseThrow())
              .isGreaterThanOrEqualTo(tick);
          last = tick;
        }
      }
    }
  }

  @Test
  void withNoFloorItBeginsAheadOfTheTimeOfDay() throws IOException {
    try (DataFolder folder = folder()) {
      long micros = now.toEpochMilli() * 1000;

      assertThat(new EmbeddedClock(folder, () -> 0, () -> now).advance(false, 0))
          .isGreaterThan(micros + Clock.MARGIN);
      assertThat(new EmbeddedClock(folder, () -> 2 * micros, () -> now).advance(false, 0))
          .isGreaterThan(2 * micros);
      assertThat(new EmbeddedClock(folder, () -> 0, () -> now).advance(false, 3 * micros))
          .isGreaterThan(3 * micros);
    }
  }
}
