package io.searchsync.ops.bench;

import io.searchsync.ops.driver.Release;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.SearchServer;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.ops.servers.Tuning;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What every run shares, and the steps that every contender goes through alike. */
record Rig(
    Options options,
    MySqlServer mysql,
    SearchServer searchServer,
    SearchClient search,
    @Nullable Release release,
    Report report) {
  /** An installation with default settings, not started yet. */
  Service service(Database database) {
    Service service =
        new Service(database, searchServer, Tuning.REAL)
            .jvm(options.jvmFlags.toArray(String[]::new));

    if (options.externalKafka) {
      service.set("searchsync.kafka.bootstrap-servers", SharedServers.kafka().bootstrapServers());
    }
    return release == null ? service : service.from(release);
  }

  /** Starts a stopped contender and lets it catch up. Times that if the workload was asked for. */
  void bringUp(Workload workload, Contender contender, boolean timed) {
    awaitMerges();
    var watch = watch(contender.index(), contender::process);
    double start = Stopwatch.now();
    try (watch) {
      contender.start(workload);
      contender.awaitCaughtUp(watch);
    }
    if (!timed) {
      return;
    }
    String name = contender.name();
    if (contender
        instanceof Searchsync) { // After a load this includes verifying, which no peer does.
      report.add(
          workload, name, "s from process start until wait answers", Stopwatch.now() - start);
    }
    report.add(workload, name, Measure.WRITING, watch.last() - watch.first());
    report.add(workload, name, Measure.FROM_START, watch.last() - start);
    report.add(workload, name, "index writes", (double) watch.writes());
    watch.growth().forEach((measure, seconds) -> report.add(workload, name, measure, seconds));
    ProcessHandle process = contender.process();
    cpuSeconds(process).ifPresent(cpu -> report.add(workload, name, Measure.CPU, cpu));
    Path status = Path.of("/proc", String.valueOf(process.pid()), "status");
    if (Files.exists(status)) {
      Await.unchecked(() -> Files.readAllLines(status)).stream()
          .filter(line -> line.startsWith("VmHWM"))
          .map(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
          .forEach(mebibytes -> report.add(workload, name, Measure.MEMORY, mebibytes));
    }
  }

  /**
   * Watches an index's writes, and the CPU time that they take of a contender and of the servers.
   */
  WriteWatch watch(String index, Supplier<ProcessHandle> contender) {
    return new WriteWatch(search, index, () -> cpuSecondsOfAll(contender.get()));
  }

  private Map<String, Double> cpuSecondsOfAll(ProcessHandle contender) {
    var processes = new HashMap<>(Map.of("own", contender));
    mysql.process().ifPresent(process -> processes.put("MySQL's", process));
    searchServer.process().ifPresent(process -> processes.put("the search server's", process));
    var seconds = new HashMap<String, Double>();
    processes.forEach(
        (whose, process) ->
            cpuSeconds(process)
                .ifPresent(cpu -> seconds.put("s of " + whose + " CPU while writing", cpu)));
    return seconds;
  }

  static Optional<Double> cpuSeconds(ProcessHandle process) {
    return process.info().totalCpuDuration().map(cpu -> cpu.toMillis() / 1e3);
  }

  /** Compares every document with MySQL. */
  void check(Workload workload, Contender contender, Catalogue catalogue, Shape shape) {
    List<String> wrong = IndexCheck.wrongIds(search, contender.index(), catalogue, shape);
    if (!wrong.isEmpty()) {
      report.fail(
          "%s, %s: %d documents differ from MySQL, such as %s"
              .formatted(
                  workload, contender.name(), wrong.size(), wrong.stream().limit(5).toList()));
    }
  }

  /** Lets the search server finish what the last run left, so that the next does not pay for it. */
  void awaitMerges() {
    Await.until(
        () -> "merges to end",
        Duration.ofMinutes(30),
        () ->
            search
                    .get("/_stats/merge?expand_wildcards=open,hidden&filter_path=_all.total")
                    .at("/_all/total/merges/current")
                    .asInt(0)
                == 0);
  }
}
