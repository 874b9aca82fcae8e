package io.searchsync.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.apply.FanOutMerge.Existing;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows change at random, while their tasks begin, start over and end. */
class FanOutMergeTest {
  private static final int ROWS = 6;

  private final TreeMap<Long, Existing> tasks = new TreeMap<>();
  private long lastId;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void everyChangeHasATaskAheadOfItAndNoRowHasMoreThanTwo(long seed) {
    var random = new Random(seed);
    for (int step = 0; step < 3000; step++) {
      if (tasks.isEmpty() || random.nextBoolean()) {
        List<List<String>> changed =
            random.ints(3, 0, ROWS).distinct().mapToObj(row -> List.of("" + row)).toList();
        change(changed);
        for (List<String> link : changed) {
          assertThat(tasks.values().stream().filter(task -> task.links().contains(link)))
              .hasSizeLessThanOrEqualTo(2)
              .anyMatch(task -> !task.begun());
        }
      } else {
        work(random);
      }
    }
  }

  private void change(List<List<String>> changed) {
    FanOutMerge.place(changed, List.copyOf(tasks.values()))
        .forEach(
            (target, links) -> {
              Existing into =
                  target.task() == null
                      ? new Existing(++lastId, List.of(), false, target.follows())
                      : tasks.get(target.task());
              assertThat(into.begun()).isFalse();
              var all = Stream.concat(into.links().stream(), links.stream()).distinct().toList();
              tasks.put(into.id(), new Existing(into.id(), all, false, into.follows()));
            });
  }

  private void work(Random random) {
    List<Existing> ready =
        tasks.values().stream()
            .filter(task -> task.follows() == null || !tasks.containsKey(task.follows()))
            .toList();
    Existing task = ready.get(random.nextInt(ready.size()));
    if (task.begun() && random.nextInt(4) > 0) {
      tasks.remove(task.id());
    } else {
      tasks.put(task.id(), new Existing(task.id(), task.links(), !task.begun(), task.follows()));
    }
  }
}
