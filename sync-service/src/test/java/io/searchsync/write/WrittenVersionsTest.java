package io.searchsync.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WrittenVersionsTest {
  private final WrittenVersions written = new WrittenVersions();

  @Test
  void remembersNearlyAllOfALargeBacklog() {
    IntStream.range(0, 400_000).forEach(id -> written.put(1, "" + id, 7));
    assertThat(IntStream.range(0, 400_000).filter(id -> written.reached(1, "" + id, 7)).count())
        .isGreaterThan(392_000);
  }

  @Test
  void neverClaimsMoreThanWasWrittenEvenWhenFull() {
    int ids = 2_000_000;
    IntStream.range(0, ids).forEach(id -> written.put(1, "" + id, ids - id));
    assertThat(
            IntStream.range(0, ids)
                .filter(
                    id ->
                        written.reached(1, "" + id, ids - id + 1)
                            || written.reached(2, "" + id, 1)))
        .isEmpty();
  }

  @Test
  void anOlderWriteDoesNotLowerTheVersion() {
    written.put(1, "a", 9);
    written.put(1, "a", 8);
    assertThat(written.reached(1, "a", 9)).isTrue();
  }
}
