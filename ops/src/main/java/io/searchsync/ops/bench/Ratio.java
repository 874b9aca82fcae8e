package io.searchsync.ops.bench;

import io.searchsync.ops.bench.Report.Figure;
import java.util.ArrayList;
import java.util.List;

/** Two figures worth comparing. */
record Ratio(String label, Figure top, Figure bottom) {
  static List<Ratio> all() {
    var ratios = new ArrayList<Ratio>();
    for (Workload workload :
        List.of(
            Workload.LOAD,
            Workload.JOINED_LOAD,
            Workload.CATCH_UP_UNIFORM,
            Workload.CATCH_UP_HOT)) {
      ratios.add(
          new Ratio(
              workload + ": searchsync / raw", ours(workload, Measure.WRITING), raw(workload)));
      for (String measure :
          List.of(Measure.WRITING, Measure.FROM_START, Measure.CPU, Measure.MEMORY)) {
        ratios.add(peer(workload, measure));
      }
    }
    ratios.add(peer(Workload.LATENCY, Measure.P50));
    ratios.add(peer(Workload.LATENCY, Measure.P99));
    ratios.add(readOnly(Workload.LOAD, Measure.WRITING));
    ratios.add(readOnly(Workload.CATCH_UP_UNIFORM, Measure.WRITING));
    ratios.add(readOnly(Workload.LATENCY, Measure.P50));
    ratios.add(readOnly(Workload.LATENCY, Measure.P99));
    Figure cleanPass = ours(Workload.RECONCILE, Measure.CLEAN_PASS);
    ratios.add(new Ratio("reconcile: clean pass / raw load", cleanPass, raw(Workload.LOAD)));
    ratios.add(
        new Ratio(
            "reconcile: 100 faults / clean pass",
            ours(Workload.RECONCILE, Measure.FAULTY_PASS),
            cleanPass));
    for (Workload workload : List.of(Workload.FAN_OUT, Workload.REINDEX)) {
      ratios.add(
          new Ratio(
              workload + ": p99 / undisturbed p99",
              ours(workload, Measure.P99),
              ours(workload, Measure.UNDISTURBED_P99)));
    }
    ratios.add(
        new Ratio(
            "ten-times: load / normal size",
            ours(Workload.TEN_TIMES, Measure.WRITING),
            ours(Workload.LOAD, Measure.WRITING)));
    ratios.add(
        new Ratio(
            "ten-times: reconcile / normal size",
            ours(Workload.TEN_TIMES, Measure.FIRST_PASS),
            ours(Workload.RECONCILE, Measure.FIRST_PASS)));
    return ratios;
  }

  private static Ratio peer(Workload workload, String measure) {
    return new Ratio(
        workload + ": Flink CDC / searchsync, " + measure,
        new Figure(workload, Flink.NAME, measure),
        ours(workload, measure));
  }

  private static Ratio readOnly(Workload workload, String measure) {
    return new Ratio(
        workload + ": read-only / state on the source, " + measure,
        new Figure(workload, Searchsync.READ_ONLY, measure),
        ours(workload, measure));
  }

  private static Figure ours(Workload workload, String measure) {
    return new Figure(workload, Searchsync.NAME, measure);
  }

  private static Figure raw(Workload workload) {
    return new Figure(workload, RawBulk.NAME, Measure.WRITING);
  }
}
