package io.searchsync.ops.bench;

import io.searchsync.ops.driver.Release;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.MySqlServer;
import io.searchsync.ops.servers.MySqlVersion;
import io.searchsync.ops.servers.SearchServer;
import io.searchsync.ops.servers.SearchVersion;
import io.searchsync.ops.servers.Tuning;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Starts the servers, runs the rounds and prints the report. The servers end with this JVM. */
public final class Benchmark {
  private final Options options;
  private final Report report = new Report();
  private final SplittableRandom random;
  private final Map<Integer, Catalogue> catalogues = new HashMap<>();
  private final MySqlServer mysql;
  private final Rig rig;

  private Benchmark(Options options) {
    this.options = options;
    this.random = new SplittableRandom(options.seed);
    var searchVersion = options.flink ? SearchVersion.ELASTICSEARCH_7_17 : SearchVersion.selected();
    var mysqlVersion = options.flink ? MySqlVersion.MYSQL_8_0 : MySqlVersion.selected();
    report.progress("Starting " + mysqlVersion + " and " + searchVersion);
    var starting =
        CompletableFuture.supplyAsync(
            () -> SearchServer.launch(searchVersion, Tuning.REAL, Map.of()));
    mysql =
        MySqlServer.launch(
            mysqlVersion,
            Tuning.REAL,
            Stream.concat(
                    Stream.of("--loose-innodb-redo-log-capacity=1G"),
                    options.readOnly ? MySqlServer.GTID.stream() : Stream.empty())
                .toList());
    SearchServer search = Await.result(starting);
    rig =
        new Rig(
            options,
            mysql,
            search,
            new SearchClient(search),
            options.jar ? null : Release.unpack(),
            report);
  }

  public static void main(String[] arguments) {
    var options = new Options();
    var line = new CommandLine(options);
    line.setExecutionStrategy(
        parsed -> {
          if (CommandLine.printHelpIfRequested(parsed)) {
            return 0;
          }
          if (options.goods < Options.MIN_GOODS || options.runs < 1 || options.seconds < 3) {
            throw new ParameterException(
                line,
                "The least values are --goods "
                    + Options.MIN_GOODS
                    + ", --runs 1 and --seconds 3.");
          }
          return new Benchmark(options).run();
        });
    System.exit(line.execute(arguments));
  }

  private int run() {
    for (int i = 0; i < options.warmUps; i++) {
      try (var raw =
          new RawBulk(rig.search(), catalogue(options.goods, Shape.PLAIN), Shape.PLAIN)) {
        report.progress("Warm-up load: %.1f s".formatted(raw.load()));
      }
    }
    if (options.warmUps > 0) {
      warmUp();
    }
    for (int run = 1; run <= options.runs; run++) {
      report.progress("Run " + run + " of " + options.runs);
      round(Round::plain, options.goods, Shape.PLAIN, Round.PLAIN);
      round(Round::joined, options.goods / 5, Shape.JOINED, Workload.JOINED_LOAD);
      round(Round::branded, options.goods, Shape.BRANDED, Workload.FAN_OUT, Workload.COUNTERS);
      attempt(() -> new TableRuns(rig).run(TableKind.shapes()), Workload.SHAPES);
    }
    round(Round::tenTimes, options.goods * 10, Shape.PLAIN, Workload.TEN_TIMES);
    attempt(() -> new TableRuns(rig).run(TableKind.all()), Workload.TABLES);
    attempt(() -> OperationRuns.run(rig), Workload.OPERATIONS);
    System.out.printf(
        "%n%,d goods, seed %d; %s, %s; Java %s; %d cores shared by everything.%n",
        options.goods,
        options.seed,
        mysql.version(),
        rig.searchServer().version(),
        Runtime.version(),
        Runtime.getRuntime().availableProcessors());
    report.print();
    return report.failed() ? 1 : 0;
  }

  /**
   * Versions, hidden fields and realtime gets run code in the search server that raw loads leave
   * cold. The launcher writes its class data when this first service stops.
   */
  private void warmUp() {
    Catalogue catalogue = catalogue(options.goods, Shape.PLAIN);
    try (var contender = new Searchsync(rig, catalogue, Shape.PLAIN)) {
      rig.bringUp(Workload.LOAD, contender, false);
      if (options.wants(Workload.LATENCY, Workload.FAN_OUT, Workload.REINDEX)) {
        var unused =
            LatencyRun.during(
                rig.search(),
                contender.index(),
                new Updates(catalogue, random.split()),
                () -> Await.pause(options.duration()));
      }
    }
  }

  private void round(Consumer<Round> work, int size, Shape shape, Workload... workloads) {
    attempt(
        () -> {
          try (var round = new Round(rig, catalogue(size, shape), shape, random.split())) {
            work.accept(round);
          }
        },
        workloads);
  }

  private void attempt(Runnable work, Workload... workloads) {
    if (!options.wants(workloads)) {
      return;
    }
    try {
      work.run();
    } catch (RuntimeException e) { // The other rounds are still worth having.
      report.fail(e.toString());
    }
  }

  private Catalogue catalogue(int size, Shape shape) {
    return catalogues.computeIfAbsent(
        size,
        key -> {
          report.progress("Generating %,d goods".formatted(size));
          return Catalogue.generate(mysql, size, shape, options.seed);
        });
  }
}
