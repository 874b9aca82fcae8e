package io.searchsync.ops.bench;

/** The figures that ratios are taken of. */
final class Measure {
  static final String WRITING = "s from first write to last";
  static final String FROM_START = "s from process start to last write";
  static final String CPU = "s of own CPU";
  static final String MEMORY = "MiB peak RSS";
  static final String P50 = "ms p50";
  static final String P99 = "ms p99";
  static final String UNDISTURBED_P99 = "ms p99 undisturbed";
  static final String FIRST_PASS = "s for the first pass";
  static final String CLEAN_PASS = "s for a clean pass";
  static final String FAULTY_PASS = "s for a pass with 100 faults";

  private Measure() {}
}
