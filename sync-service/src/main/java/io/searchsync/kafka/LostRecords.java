package io.searchsync.kafka;

import io.searchsync.control.ControlSchema;
import io.searchsync.control.Debts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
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

  record Noted(String index, long end) {}

  private final ControlSchema control;
  private final Debts debts;

  LostRecords(ControlSchema control, Debts debts) {
    this.control = control;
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
    Map<TopicPartition, Noted> before = noted();
    var rows = new ArrayList<Object[]>();
    filled.forEach(
        (partition, now) -> {
          Noted noted = before.get(partition);
          if (noted != null && now.first() < noted.end()) {
            owe(now.index(), LOST);
          }
          rows.add(new Object[] {partition.topic(), partition.partition(), now.index(), now.end()});
        });
    control
        .sql(
            "INSERT INTO lane_end (topic, part, index_name, end_offset) VALUES :rows ON DUPLICATE KEY UPDATE end_offset = VALUES(end_offset)")
        .param("rows", rows)
        .update();
  }

  /** Gives the partitions' ends, having owed a reconcile for any that is shorter than it was. */
  Map<TopicPartition, Long> checkEnds(Supplier<Map<TopicPartition, Long>> askKafka) {
    Map<TopicPartition, Noted> before = noted();
    Map<TopicPartition, Long> ends = askKafka.get();
    ends.forEach(
        (partition, end) -> {
          Noted noted = before.get(partition);
          if (noted != null && end < noted.end()) {
            owe(noted.index(), LOST);
            control
                .sql(
                    "UPDATE lane_end SET end_offset = ? WHERE topic = ? AND part = ? AND end_offset = ?")
                .params(end, partition.topic(), partition.partition(), noted.end())
                .update();
          }
        });
    return ends;
  }

  /** For when the index's topics are gone. */
  void forget(String index) {
    control.sql("DELETE FROM lane_end WHERE index_name = ?").param(index).update();
  }

  private Map<TopicPartition, Noted> noted() {
    var noted = new HashMap<TopicPartition, Noted>();
    control
        .sql("SELECT topic, part, index_name, end_offset FROM lane_end")
        .query(
            row -> {
              noted.put(
                  new TopicPartition(row.getString(1), row.getInt(2)),
                  new Noted(row.getString(3), row.getLong(4)));
            });
    return noted;
  }
}
