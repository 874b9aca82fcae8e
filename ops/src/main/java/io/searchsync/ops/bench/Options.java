package io.searchsync.ops.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ops/bench",
    description =
        "Times searchsync beside raw _bulk on servers of its own, and checks the index against MySQL"
            + " after each run. Exits with 1 if a run failed or left a wrong document.",
    showDefaultValues = true,
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  ops/bench --runs 1 load catch-up-uniform",
      "  ops/bench --flink load joined-load catch-up-uniform catch-up-hot latency",
      "  ops/bench --runs 1 --jvm=-XX:StartFlightRecording=filename=/tmp/%%t.jfr load",
      "  JAVA_OPTS=-Dservers.search=opensearch-3.5 ops/bench"
    })
final class Options {
  static final int MIN_GOODS = 10_000;

  @Parameters(
      paramLabel = "WORKLOAD",
      showDefaultValue = Visibility.NEVER,
      description = "Any of ${COMPLETION-CANDIDATES}. Without any, all but the last three.")
  List<Workload> workloads = new ArrayList<>();

  @Option(
      names = "--goods",
      description = "Rows in the catalogue. The joined load has a fifth, a backlog half as many.")
  int goods = 1_000_000;

  @Option(names = "--seed", description = "Decides the data and the updates.")
  long seed = 1;

  @Option(names = "--runs", description = "Runs of each workload; the last three run once.")
  int runs = 3;

  @Option(
      names = "--seconds",
      description =
          "Length of the counters run. A latency run takes two thirds of it, after a third to warm up.")
  int seconds = 30;

  @Option(
      names = "--warm-ups",
      description = "Raw loads that warm the search server first. One by searchsync follows them.")
  int warmUps = 2;

  @Option(
      names = "--flink",
      description =
          "Time Flink CDC too, with all on MySQL 8.0 and Elasticsearch 7.17, which it needs.")
  boolean flink;

  @Option(
      names = "--jar",
      description = "Run searchsync by java -jar, and not through the release's launcher.")
  boolean jar;

  @Option(
      names = "--read-only",
      description =
          "Also times searchsync with an embedded state, which writes nothing to MySQL. GTIDs are then on for all.")
  boolean readOnly;

  @Option(
      names = "--external-kafka",
      description = "Give searchsync a broker in a process of its own, and not the embedded one.")
  boolean externalKafka;

  @Option(names = "--jvm", paramLabel = "FLAG", description = "A further JVM flag for searchsync.")
  List<String> jvmFlags = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** Whether any of these is to be timed. */
  boolean wants(Workload... any) {
    var wanted =
        workloads.isEmpty()
            ? EnumSet.range(Workload.LOAD, Workload.SHAPES)
            : EnumSet.copyOf(workloads);
    return Arrays.stream(any).anyMatch(wanted::contains);
  }

  Duration duration() {
    return Duration.ofSeconds(seconds);
  }
}
