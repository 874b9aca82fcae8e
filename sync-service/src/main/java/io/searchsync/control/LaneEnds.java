package io.searchsync.control;

import java.util.List;
import org.springframework.stereotype.Component;

/** How far capture has filled each partition of the lanes. */
@Component
public class LaneEnds {
  public record End(String topic, int partition, String index, long offset) {}

  private final ControlSchema control;

  LaneEnds(ControlSchema control) {
    this.control = control;
  }

  public List<End> all() {
    return control
        .sql("SELECT topic, part, index_name, end_offset FROM lane_end")
        .query(
            (row, n) -> new End(row.getString(1), row.getInt(2), row.getString(3), row.getLong(4)))
        .list();
  }

  public void store(List<End> ends) {
    control
        .sql(
            "INSERT INTO lane_end (topic, part, index_name, end_offset) VALUES :rows ON DUPLICATE KEY UPDATE end_offset = VALUES(end_offset)")
        .param(
            "rows",
            ends.stream()
                .map(end -> new Object[] {end.topic(), end.partition(), end.index(), end.offset()})
                .toList())
        .update();
  }

  /** Does nothing if capture has stored another end since {@code noted} was read. */
  public void lower(End noted, long offset) {
    control
        .sql("UPDATE lane_end SET end_offset = ? WHERE topic = ? AND part = ? AND end_offset = ?")
        .params(offset, noted.topic(), noted.partition(), noted.offset())
        .update();
  }

  public void forget(String index) {
    control.sql("DELETE FROM lane_end WHERE index_name = ?").param(index).update();
  }
}
