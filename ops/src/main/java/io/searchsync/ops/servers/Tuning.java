package io.searchsync.ops.servers;

import java.util.List;

/** What a server is set up for. */
public enum Tuning {
  /**
   * For tests: quick to start and small. It survives a crash of the process, not of the machine.
   */
  LIGHT,
  /** For the demo and the benchmark: the server's own defaults for durability and compilation. */
  REAL;

  /** JVM flags for a short life on a busy machine. */
  public static final List<String> LIGHT_JVM =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
}
