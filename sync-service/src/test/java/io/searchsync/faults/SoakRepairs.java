package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Judges an installation's passes, since a repair would hide that the stream had lost a change. */
final class SoakRepairs {
  /**
   * The cause of a pass on a generation whose writes were skipped, as the serving one's never are.
   */
  private static final String SKIPPED = "it could not be written to";

  private final Installation sync;
  private final Map<String, Long> repairedByCause = new TreeMap<>();
  private int passes;
  private long lastJudged;

  SoakRepairs(Installation sync) {
    this.sync = sync;
  }

  /**
   * Waits for every owed pass, and judges those since the last call.
   *
   * @param owed whether a fault since then excuses a repair
   */
  void judge(boolean owed) {
    sync.service.await("its jobs and debts to end", this::idle);
    List<JsonNode> fresh =
        sync.jobs("reconcile").stream()
            .filter(job -> job.path("id").asLong() > lastJudged)
            .toList();
    for (JsonNode pass : fresh) {
      String cause = pass.at("/result/cause").asString("").split(":", 2)[0];
      long repaired = pass.at("/result/repaired").asLong(0);
      if (!owed && !cause.equals(SKIPPED)) {
        assertThat(repaired).as("repairs that no fault owes: %s", pass).isZero();
      }
      repairedByCause.merge(cause, repaired, Long::sum);
      lastJudged = Math.max(lastJudged, pass.path("id").asLong());
      passes++;
    }
  }

  private boolean idle() {
    return sync.shop
            .state()
            .number(
                """
            SELECT (SELECT COUNT(*) FROM job WHERE state = 'RUNNING') + COUNT(*)
            FROM debt JOIN generation g ON g.id = generation WHERE owed > paid AND g.state <> 'RETIRED'
            """)
        == 0;
  }

  @Override
  public String toString() {
    return "%d passes, and their repairs by cause: %s".formatted(passes, repairedByCause);
  }
}
