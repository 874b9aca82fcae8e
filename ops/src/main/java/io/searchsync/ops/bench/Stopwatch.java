package io.searchsync.ops.bench;

/** Seconds, on a clock that only moves forward. */
final class Stopwatch {
  private Stopwatch() {}

  static double now() {
    return System.nanoTime() / 1e9;
  }

  static double time(Runnable work) {
    double start = now();
    work.run();
    return now() - start;
  }
}
