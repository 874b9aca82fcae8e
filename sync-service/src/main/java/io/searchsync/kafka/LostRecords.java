package io.searchsync.kafka;

import io.searchsync.control.Debts;
import io.searchsync.control.LaneEnds;
import java.util.ArrayList;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.springframework.stereotype.Component;

/**
 * Owes a reconcile for records that Kafka no longer has. The control schema notes how far each
 * partition was filled, so that a log that was cut back or replaced by an older copy is found out.
 */
@Component
public class LostRecords {
  static final String LOST = "Kafka records were lost before they were written";

  /**
   * The offsets that a partition has acknowledged to capture: from {@code first}, and below {@code
   * end}.
   */
  record Filled(String index, long first, long end) {
    Filled and(Filled other) {
      return new Filled(index, Math.min(first, other.first), Math.max(end, other.end));
    }
  }

  private final LaneEnds laneEnds;
  private final Debts debts;

  LostRecords(Debts debts, LaneEnds laneEnds) {
    this.laneEnds = laneEnds;
    this.debts = debts;
  }

  void owe(String index, String reason) {
    debts.oweAll(index, reason);
  }

  /**
   * Comes before the position that passes these records is stored. An offset that is given out
   * twice is a loss.
   */
  void note(Map<TopicPartition, Filled> filled) {
    if (filled.isEmpty()) {
      return;
    }
    Map<TopicPartition, LaneEnds.End> before = noted();
    var rows = new ArrayList<LaneEnds.End>();
    filled.forEach(
        (partition, now) -> {
          LaneEnds.End noted = before.get(partition);
          if (noted != null && now.first() < noted.offset()) {
            owe(now.index(), LOST);
          }
          rows.add(
              new LaneEnds.End(partition.topic(), partition.partition(), now.index(), now.end()));
        });
    laneEnds.store(rows);
  }

  /** Gives the partitions' ends, having owed a reconcile for any that is shorter than it was. */
  Map<TopicPartition, Long> checkEnds(Supplier<Map<TopicPartition, Long>> askKafka) {
    Map<TopicPartition, LaneEnds.End> before = noted();
    Map<TopicPartition, Long> ends = askKafka.get();
    ends.forEach(
        (partition, end) -> {
          LaneEnds.End noted = before.get(partition);
          if (noted != null && end < noted.offset()) {
            owe(noted.index(), LOST);
            laneEnds.lower(noted, end);
          }
        });
    return ends;
  }

  /** For when the index's topics are gone. */
  void forget(String index) {
    laneEnds.forget(index);
  }

  private Map<TopicPartition, LaneEnds.End> noted() {
    return laneEnds.all().stream()
        .collect(
            Collectors.toMap(end -> new TopicPartition(end.topic(), end.partition()), end -> end));
  }
}
