package io.searchsync.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.base.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class SegmentCopiesTest {
  /** A segment is its number, a colon and its live documents. One with a minus is not searched. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # case                      | refreshed | primary now | replica   | reached
          the same                    | 0:5 1:2   | 0:5 1:2     | 0:5 1:2   | true
          a segment behind            | 0:5 1:2   | 0:5 1:2     | 0:5       | false
          a delete behind             | 0:4 1:0   | 0:4 1:0     | 0:5       | false
          a delete that has arrived   | 0:4 1:0   | 0:4 1:0     | 0:5 -1:0  | true
          copied but not searched     | 0:5 1:2   | 0:5 1:2     | 0:5 -1:2  | false
          behind only later writes    | 0:5       | 0:5 1:2     | 0:5       | true
          at a state in between       | 0:5       | 2:7 3:1     | 0:4 1:2   | true
          behind a merge and a write  | 2:1 3:9   | 2:1 3:9     | 3:9       | false
          an emptied segment has gone | 0:5 1:1   | 0:5         | 0:5       | true
          """)
  void aReplicaMustShowWhatItsPrimaryDidAfterTheRefresh(
      String name, String refreshed, String primary, String replica, boolean reached) {
    assertThat(shard(primary, replica).reached(shard(refreshed, "0:0"))).isEqualTo(reached);
  }

  private static SegmentCopies shard(String primary, String replica) {
    ObjectNode shards = Json.object();
    shards.putArray("0").add(copy(true, primary)).add(copy(false, replica));
    return new SegmentCopies(shards);
  }

  private static ObjectNode copy(boolean primary, String segments) {
    ObjectNode copy = Json.object();
    copy.putObject("routing").put("primary", primary).put("state", "STARTED");
    for (String segment : segments.split(" ", -1)) {
      String[] parts = segment.replace("-", "").split(":", -1);
      copy.withObjectProperty("segments")
          .putObject("_" + parts[0])
          .put("generation", Long.parseLong(parts[0]))
          .put("num_docs", Long.parseLong(parts[1]))
          .put("search", !segment.startsWith("-"));
    }
    return copy;
  }
}
