package io.searchsync.apply;

import io.searchsync.kafka.Subject;
import io.searchsync.kafka.LaneProducer;
import io.searchsync.kafka.Lane;
import io.searchsync.kafka.Event;
import io.searchsync.kafka.PartitionProgress;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Events that come ahead of their records must never let an offset pass an unwritten change. */
class LaneQueueTest {
  private final LaneQueue queue =
      new LaneQueue(new LaneProducer.Destination("goods", 1, Lane.CHANGES));
  private final PartitionProgress partition = new PartitionProgress();

  private static List<Event> events(long tick, String... ids) {
    return Stream.of(ids).map(id -> new Event(1, tick, 0, new Subject.Document(id, null))).toList();
  }

  private LaneQueue.Batch take(int most) {
    assertThat(queue.admitWriter(Duration.ZERO, 1)).isTrue();
    return queue.take(most);
  }

  @Test
  void offsetPassesOnlyWithTheLastEventOfItsTick() {
    queue.addAhead(10, events(10, "a", "b"));
    queue.addAhead(20, events(20, "c"));
    assertThat(queue.cameAhead(10, partition.deliver(2))).isTrue();
    assertThat(queue.cameAhead(20, partition.deliver(3))).isTrue();

    queue.leave(take(1), true);
    LaneQueue.Batch second = take(1);
    assertThat(partition.uncommitted()).isEmpty();
    queue.leave(second, true);
    assertThat(partition.uncommitted()).hasValue(2);
    queue.leave(take(1), true);
    assertThat(partition.uncommitted()).hasValue(3);
  }

  @Test
  void recordOfAWrittenTickPassesAtOnceAndAnyOtherIsNew() {
    queue.addAhead(10, events(10, "a"));
    queue.leave(take(9), true);

    assertThat(queue.cameAhead(10, partition.deliver(1))).isTrue();

    assertThat(partition.uncommitted()).hasValue(1);
    assertThat(queue.cameAhead(5, partition.deliver(2))).isFalse();
  }

  @Test
  void failedBatchHoldsTheOffset() {
    queue.addAhead(10, events(10, "a"));
    queue.leave(take(9), false);

    assertThat(queue.cameAhead(10, partition.deliver(1))).isTrue();

    assertThat(partition.uncommitted()).isEmpty();
  }

  @Test
  void olderRecordThatMergesIntoAnEventAheadHoldsItsOffset() {
    queue.addAhead(20, events(20, "a"));

    assertThat(queue.add(events(10, "a"), partition.deliver(1))).isOne();

    assertThat(partition.uncommitted()).isEmpty();
    LaneQueue.Batch batch = take(9);
    assertThat(batch.entries).singleElement().matches(entry -> entry.tick == 20);
    queue.leave(batch, true);
    assertThat(partition.uncommitted()).hasValue(1);
  }
}
