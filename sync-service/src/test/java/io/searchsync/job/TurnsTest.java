package io.searchsync.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TurnsTest {
  private final Turns<String> turns = new Turns<>();

  @Test
  void shortTasksGetAsMuchTimeAsLongOnes() {
    Map<String, Long> millisEach = Map.of("cascades", 20L, "load", 1000L);
    var millis = new HashMap<String, Long>();
    for (int i = 0; i < 510; i++) {
      String party = Collections.min(List.of("cascades", "load"), turns.order());
      turns.begin(party);
      turns.end(party, Duration.ofMillis(millisEach.get(party)));
      millis.merge(party, millisEach.get(party), Long::sum);
    }
    assertThat(millis).isEqualTo(Map.of("cascades", 10_000L, "load", 10_000L));
  }

  @Test
  void aSecondWorkerGoesToWhoeverHasNone() {
    turns.begin("load");
    turns.end("load", Turns.LENGTH);
    turns.begin("fan-outs");
    assertThat(Collections.min(List.of("fan-outs", "load"), turns.order())).isEqualTo("load");
  }
}
