package io.searchsync.ops.bench;

/** A process that keeps one index equal to a catalogue. Closing deletes the index. */
interface Contender extends AutoCloseable {
  String name();

  String index();

  /** Starts the process, to load the index at first and later to go on from where it stopped. */
  void start(Workload workload);

  /** Returns once the index has every change so far. */
  void awaitCaughtUp(WriteWatch watch);

  ProcessHandle process();

  void stop();

  @Override
  void close();
}
