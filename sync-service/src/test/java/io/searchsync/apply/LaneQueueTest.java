package io.searchsync.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.base.ManualTicker;
import io.searchsync.kafka.Destination;
import io.searchsync.kafka.Event;
import io.searchsync.kafka.Lane;
import io.searchsync.kafka.PartitionProgress;
import io.searchsync.kafka.Subject;
import io.searchsync.schema.key.DocumentId;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LaneQueueTest {
  private static final Duration DELAY = Duration.ofSeconds(10);

  private final ManualTicker ticker = new ManualTicker();
  private final PartitionProgress partition = new PartitionProgress();
  private final LaneQueue changes =
      new LaneQueue(new Destination("goods", 1, Lane.CHANGES), ticker);
  private final LaneQueue counters =
      new LaneQueue(new Destination("goods", 1, Lane.COUNTERS), ticker);

  private static List<Event> events(long tick, String... ids) {
    return Stream.of(ids)
        .map(id -> new Event(1, tick, tick, new Subject.Document(new DocumentId(id), null)))
        .toList();
  }

  private LaneQueue.Batch take(int most) {
    assertThat(changes.admitWriter(Duration.ZERO, 1)).isTrue();
    return changes.take(most);
  }

  @Test
  void anOffsetPassesOnlyWithTheLastEventBeforeIt() {
    changes.add(events(10, "a", "b"), partition.deliver(2));
    changes.add(events(20, "c"), partition.deliver(3));

    changes.leave(take(1), true);
    assertThat(partition.uncommitted()).isEmpty();
    changes.leave(take(1), true);
    assertThat(partition.uncommitted()).hasValue(2);
    changes.leave(take(1), true);
    assertThat(partition.uncommitted()).hasValue(3);
  }

  @Test
  void aMergedEventRaisesTheTickAndWaitsForTheSameWrite() {
    changes.add(events(10, "a"), partition.deliver(1));
    assertThat(changes.add(events(20, "a"), partition.deliver(2))).isOne();
    assertThat(partition.uncommitted()).isEmpty();

    LaneQueue.Batch batch = take(9);
    assertThat(batch.entries).extracting(entry -> entry.tick).containsExactly(20L);
    changes.leave(batch, true);
    assertThat(partition.uncommitted()).hasValue(2);
  }

  @Test
  void anEventThatIsReadAgainAfterARebalanceHoldsItsNewOffset() {
    var revoked = new PartitionProgress();
    changes.add(events(10, "a"), revoked.deliver(1));
    revoked.revoke();

    changes.add(events(10, "a"), partition.deliver(1));
    assertThat(partition.uncommitted()).isEmpty();
    changes.leave(take(9), true);
    assertThat(partition.uncommitted()).hasValue(1);
  }

  @Test
  void aFailedBatchHoldsItsOffsetBacksOffAndGoesFirst() {
    changes.add(events(10, "a"), partition.deliver(1));
    LaneQueue.Batch failed = take(9);
    changes.leave(failed, false);
    changes.add(events(20, "b"), partition.deliver(2));

    assertThat(changes.admitWriter(Duration.ZERO, 1)).isFalse();
    assertThat(partition.uncommitted()).isEmpty();
    ticker.advance(Duration.ofSeconds(1));
    assertThat(changes.longestStandstill()).hasSeconds(1);
    assertThat(take(9)).isSameAs(failed);
  }

  @Test
  void countersLeaveTogetherOnceTheFirstHasWaited() {
    counters.add(events(10, "a"), partition.deliver(1));
    ticker.advance(DELAY.minusSeconds(1));
    counters.add(events(20, "a", "b"), partition.deliver(3));

    assertThat(counters.admitWriter(DELAY, 1)).isFalse();
    assertThat(counters.delayedTick()).hasValue(10);
    assertThat(counters.oldestCommitMillis()).as("sitting out the delay is no lag").isEmpty();
    ticker.advance(Duration.ofSeconds(1));
    assertThat(counters.admitWriter(DELAY, 1)).isTrue();
    assertThat(counters.oldestCommitMillis()).hasValue(10);
    assertThat(counters.take(9).entries).hasSize(2);
  }

  @Test
  void aCounterThatComesAfterAWindowHasClosedOpensTheNext() {
    counters.add(events(10, "a"), partition.deliver(1));
    ticker.advance(DELAY);
    assertThat(counters.admitWriter(DELAY, 1)).isTrue();
    counters.add(events(20, "b"), partition.deliver(2));

    LaneQueue.Batch window = counters.take(9);
    counters.leave(window, true);
    assertThat(window.entries).hasSize(1);
    assertThat(counters.delayedTick()).hasValue(20);
    assertThat(counters.admitWriter(DELAY, 1)).isFalse();
    assertThat(counters.admitWriter(Duration.ZERO, 1)).as("when someone waits").isTrue();
  }
}
