package io.searchsync.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DriftMapTest {
  @Test
  void joinsNeighboursAndKeepsTheRestApart() {
    DriftMap map = DriftMap.EMPTY.plus(List.of(7L, 100L, 5L)).plus(List.of(6L, -3L));

    assertThat(map.stretches())
        .containsExactly(
            new DriftMap.Stretch(-3, -3, 1),
            new DriftMap.Stretch(5, 7, 3),
            new DriftMap.Stretch(100, 100, 1));
  }

  @Test
  void staysBoundedAndCoversEverySlot() {
    var random = new Random(1);
    var all = new ArrayList<Long>();
    DriftMap map = DriftMap.EMPTY;
    for (int round = 0; round < 20; round++) {
      List<Long> slots = random.longs(random.nextInt(300)).boxed().toList();
      all.addAll(slots);
      map = map.plus(slots);
    }

    assertThat(map.stretches())
        .hasSize(DriftMap.MAX_STRETCHES)
        .allSatisfy(
            stretch ->
                assertThat(
                        all.stream()
                            .filter(slot -> slot >= stretch.first() && slot <= stretch.last())
                            .count())
                    .isEqualTo(stretch.documents()));
    assertThat(map.stretches().stream().mapToLong(DriftMap.Stretch::documents).sum())
        .isEqualTo(all.size());
  }
}
