package io.searchsync.ops.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Times the reconciler, which must also count exactly what is wrong. */
record ReconcileRuns(Rig rig, Searchsync searchsync, Catalogue catalogue) {
  private static final int MISSING = 34;
  private static final int STALE = 33;
  private static final int ORPHANED = 33;

  void cleanThenFaulty(Updates updates) {
    // Two clean passes, so that the pass with faults is compared with one that was warm too.
    clean(Workload.RECONCILE, Measure.FIRST_PASS);
    clean(Workload.RECONCILE, Measure.CLEAN_PASS);
    plantFaults(updates.pick(MISSING + STALE, 0));
    pass(Workload.RECONCILE, Measure.FAULTY_PASS, List.of(MISSING, STALE, ORPHANED));
    searchsync.sync();
    rig.check(Workload.RECONCILE, searchsync, catalogue, Shape.PLAIN);
  }

  void clean(Workload workload, String measure) {
    pass(workload, measure, List.of(0, 0, 0));
  }

  private void pass(Workload workload, String measure, List<Integer> planted) {
    rig.awaitMerges();
    double start = Stopwatch.now();
    JsonNode result = searchsync.admin().reconcile(searchsync.index(), true);
    rig.report().add(workload, Searchsync.NAME, measure, Stopwatch.now() - start);
    List<Integer> found =
        Stream.of("missing", "stale", "orphaned").map(kind -> result.path(kind).asInt(-1)).toList();
    if (!found.equals(planted) || result.path("checked").asInt(0) < catalogue.size()) {
      rig.report()
          .fail(
              "%s: planted %s missing, stale and orphaned, but it reports %s"
                  .formatted(workload, planted, result));
    }
  }

  private void plantFaults(int[] ids) {
    var actions = new StringBuilder();
    for (int i = 0; i < ids.length; i++) {
      actions.append(
          i < MISSING
              ? "{\"delete\":{\"_id\":\"" + ids[i] + "\"}}\n"
              : "{\"update\":{\"_id\":\"" + ids[i] + "\"}}\n{\"doc\":{\"sales\":-1}}\n");
    }
    for (int i = 1; i <= ORPHANED; i++) {
      actions.append("{\"index\":{\"_id\":\"" + (catalogue.size() + i) + "\"}}\n{\"sales\":0}\n");
    }
    rig.search().bulk(searchsync.index(), actions.toString().getBytes(UTF_8));
    rig.search().refresh(searchsync.index());
  }
}
