package io.searchsync.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  private static final Instant LAST = Instant.parse("2030-01-01T10:20:00Z");

  @ParameterizedTest
  @CsvSource({
    "1h, 2030-01-01T11:20:00Z",
    "0 3 * * *, 2030-01-02T03:00:00Z",
    "30 */15 * * * *, 2030-01-01T10:30:30Z",
    "@daily, 2030-01-02T00:00:00Z",
    "off,",
    "false,"
  })
  void givesTheNextTime(String text, Instant next) {
    assertThat(Schedule.parse(text).after(LAST)).isEqualTo(Optional.ofNullable(next));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "3600", "0s", "-1h", "hourly", "0 3 * *", "0 25 * * *", "0 0 31 2 *"})
  void refusesNonsenseWithExamples(String text) {
    assertThatThrownBy(
            () -> new ReconcileSettings("1h", Map.of("goods", text), 0, Duration.ofSeconds(20)))
        .hasMessageContaining("is not a schedule")
        .hasMessageContaining("30m");
  }
}
