package io.searchsync.ops.bench;

import java.util.Locale;

/** What the benchmark can time. */
enum Workload {
  LOAD,
  JOINED_LOAD,
  CATCH_UP_UNIFORM,
  CATCH_UP_HOT,
  LATENCY,
  RECONCILE,
  FAN_OUT,
  REINDEX,
  COUNTERS,
  UNINDEXED,
  SHAPES,
  TEN_TIMES,
  TABLES,
  OPERATIONS;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
