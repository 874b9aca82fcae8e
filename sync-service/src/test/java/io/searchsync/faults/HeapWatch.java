package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.process.Child;
import io.searchsync.ops.process.Command;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The live heap of a service's current process over time. */
final class HeapWatch {
  /**
   * Buffer pools and caches fill up at their own pace. A leak of one engine or client for each
   * fault is far more.
   */
  private static final long SLACK_MB = 16;

  private static final Pattern TOTAL = Pattern.compile("Total\\s+\\d+\\s+(\\d+)");

  private final Installation sync;
  private final List<Long> megabytes = new ArrayList<>();
  private final List<String> shown = new ArrayList<>();
  private long pid;

  /** Before the service starts. */
  HeapWatch(Installation sync) {
    this.sync = sync;
    sync.service.jvm(
        "-XX:MarkSweepDeadRatio=0"); // Or a full collection leaves garbage that counts as live.
  }

  void sample(Duration elapsed) {
    if (sync.service.process().pid() != pid) {
      pid = sync.service.process().pid();
      megabytes.clear();
      shown.add("new process");
    }
    // Stopped Debezium engines hang on finalizers, and go only with the histogram's own, second
    // collection.
    jcmd("GC.run");
    jcmd("GC.run_finalization");
    String histogram = jcmd("GC.class_histogram");
    long live =
        Long.parseLong(TOTAL.matcher(histogram).results().findFirst().orElseThrow().group(1)) >> 20;
    megabytes.add(live);
    shown.add(
        "%d s: %d MB, %.0f threads"
            .formatted(elapsed.toSeconds(), live, sync.gauge("jvm_threads_live_threads")));
  }

  private String jcmd(String command) {
    return Command.of(Child.jdkTool("jcmd"), Long.toString(pid), command).check();
  }

  /** The first quarter of the samples is warm-up. */
  void assertFlat() {
    assertThat(megabytes).as("samples of one process: " + this).hasSizeGreaterThan(1);
    assertThat(megabytes.get(megabytes.size() - 1))
        .as("live heap: " + this)
        .isLessThanOrEqualTo(megabytes.get(megabytes.size() / 4) + SLACK_MB);
  }

  @Override
  public String toString() {
    return String.join("; ", shown);
  }
}
