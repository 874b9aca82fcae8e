package io.searchsync.apply;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RangeTaskTest {
  @ParameterizedTest
  @CsvSource({
    "180000, 1, 15000",
    "180000, 3, 5000",
    "720000, 3, 20000",
    "90000000, 3, 50000",
    "100, 3, 2000",
    "0, 3, 50000"
  })
  void aTableIsCutSoThatEveryWorkerGetsRanges(long total, int instances, int rows) {
    assertThat(RangeTask.rowsPerRange(total, instances)).isEqualTo(rows);
  }
}
