package io.searchsync.ops.bench;

import io.searchsync.ops.driver.Checkout;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.process.Child;
import io.searchsync.ops.process.Scratch;
import io.searchsync.ops.servers.Names;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The peer: Flink CDC in one process, tuned for each workload as {@link FlinkSql} says. */
final class Flink implements Contender {
  static final String NAME = "Flink CDC";

  private static final List<String> OPENED_PACKAGES =
      List.of(
          "java.lang",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "java.net",
          "java.io",
          "java.nio",
          "java.time",
          "sun.nio.ch");

  private final String index = Names.unique("flink");
  private final SearchClient search;
  private final Catalogue catalogue;
  private final FlinkSql sql;
  private String startAt = FlinkSql.SNAPSHOT;
  private volatile @Nullable Child child;
  // Flink has no call that says it has caught up. The check after the run proves that it had.
  private int quietSeconds;

  Flink(Rig rig, Catalogue catalogue, Shape shape) {
    this.search = rig.search();
    this.catalogue = catalogue;
    this.sql = new FlinkSql(catalogue.database(), rig.searchServer().url(), index);
    search.put("/" + index, shape.index());
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String index() {
    return index;
  }

  @Override
  public void start(Workload workload) {
    quietSeconds = FlinkSql.holdSeconds(workload) + 3;
    Path target = Checkout.resolve("ops/flink-peer/target");
    String libraries = Await.unchecked(() -> Files.readString(target.resolve("classpath")));
    Path folder = Scratch.folder("flink");
    var command = new ArrayList<>(List.of(Child.java(), "-Xmx3g", "-XX:+UseParallelGC"));
    OPENED_PACKAGES.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.addAll(
        List.of("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-Djava.io.tmpdir=" + folder));
    command.addAll(
        List.of("-Dfile.encoding=UTF-8", "-cp", target.resolve("classes") + ":" + libraries));
    command.add("io.searchsync.ops.flink.FlinkJob");
    command.addAll(sql.arguments(workload, startAt, folder));
    child = new Child(command, Map.of(), folder.resolve("flink.log"));
  }

  @Override
  public void awaitCaughtUp(WriteWatch watch) {
    Await.until(
        () -> "Flink to catch up. " + child().logTail(),
        Duration.ofMinutes(10),
        () -> {
          if (!child().isAlive()) {
            throw new IllegalStateException("Flink exited. " + child().logTail());
          }
          return watch.quietFor(quietSeconds) && search.count(index) == catalogue.size();
        });
    search.put("/" + index + "/_settings", Shape.AFTER_LOAD);
  }

  @Override
  public ProcessHandle process() {
    return child().handle();
  }

  /** Only called once it has caught up, so the next start can begin at the binlog's present end. */
  @Override
  public void stop() {
    child().kill();
    Map<String, Object> end = catalogue.database().rows("SHOW MASTER STATUS").get(0);
    startAt = FlinkSql.POSITION.formatted(end.get("File"), end.get("Position"));
  }

  @Override
  public void close() {
    if (child != null) {
      child.kill();
    }
    search.deleteIndices(index);
  }

  private Child child() {
    return Objects.requireNonNull(child);
  }
}
