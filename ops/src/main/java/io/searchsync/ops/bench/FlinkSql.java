package io.searchsync.ops.bench;

import io.searchsync.ops.servers.Database;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The Flink job for each workload, with the options that make Flink fastest at it. */
record FlinkSql(Database database, String searchUrl, String index) {
  static final String SNAPSHOT = "'scan.startup.mode' = 'initial'";
  static final String POSITION =
      """
      'scan.startup.mode' = 'specific-offset',
      'scan.startup.specific-offset.file' = '%s', 'scan.startup.specific-offset.pos' = '%s'""";

  private static final String GOODS =
      "id BIGINT, title STRING, category STRING, price DECIMAL(10, 2), sales INT";
  private static final String JOINS =
      ", brand ROW<name STRING, country STRING>, skus ARRAY<ROW<id BIGINT, colour STRING, stock INT>>";
  private static final String JOINED_INSERT =
      """
      INSERT INTO documents
      SELECT g.id, title, category, price, sales, ROW(b.name, b.country), s.skus
      FROM goods g
      JOIN brands b ON b.id = g.brand_id
      JOIN (SELECT goods_id, ARRAY_AGG(ROW(id, colour, stock)) AS skus FROM skus GROUP BY goods_id) s
        ON s.goods_id = g.id""";

  /** The arguments of FlinkJob. */
  List<String> arguments(Workload workload, String startAt, Path folder) {
    var arguments = new ArrayList<String>();
    options(workload, folder).forEach(option -> arguments.add("-D" + option));
    boolean prompt = workload == Workload.LATENCY;
    if (workload == Workload.JOINED_LOAD) {
      arguments.add(source("goods", GOODS + ", brand_id INT", 10, startAt, prompt));
      arguments.add(source("brands", "id INT, name STRING, country STRING", 20, startAt, prompt));
      arguments.add(
          source(
              "skus", "id BIGINT, goods_id BIGINT, colour STRING, stock INT", 30, startAt, prompt));
      arguments.add(sink(GOODS + JOINS, prompt));
      arguments.add(JOINED_INSERT);
    } else {
      arguments.add(source("goods", GOODS, 10, startAt, prompt));
      arguments.add(sink(GOODS, prompt));
      arguments.add("INSERT INTO documents SELECT * FROM goods");
    }
    return arguments;
  }

  /** How long Flink may sit on a change that it has read. */
  static int holdSeconds(Workload workload) {
    return usesMiniBatches(workload) ? checkpointSeconds(workload) : 1;
  }

  private static boolean usesMiniBatches(Workload workload) {
    return workload == Workload.JOINED_LOAD || workload == Workload.CATCH_UP_HOT;
  }

  // The last mini-batch of a backlog goes out only at a checkpoint, whatever allow-latency says.
  // Frequent ones keep that wait out of Flink's time where its state is small.
  private static int checkpointSeconds(Workload workload) {
    return workload == Workload.CATCH_UP_HOT ? 1 : 10;
  }

  private static List<String> options(Workload workload, Path folder) {
    var options =
        new ArrayList<>(
            List.of(
                "parallelism.default=2",
                "pipeline.object-reuse=true",
                "execution.checkpointing.interval=" + checkpointSeconds(workload) + "s",
                "execution.checkpointing.dir=" + folder.toUri(),
                "restart-strategy.type=none",
                "rest.bind-address=127.0.0.1",
                "jobmanager.bind-host=127.0.0.1",
                "table.exec.sink.upsert-materialize=NONE"));
    if (usesMiniBatches(workload)) {
      options.add("table.exec.mini-batch.enabled=true");
      options.add("table.exec.mini-batch.allow-latency=1s");
      options.add("table.exec.mini-batch.size=50000");
    }
    switch (workload) {
      case CATCH_UP_UNIFORM -> options.add("table.exec.sink.keyed-shuffle=FORCE");
      case CATCH_UP_HOT -> options.add("table.exec.source.cdc-events-duplicate=true");
      case LATENCY -> options.add("execution.buffer-timeout.interval=1ms");
      default -> {}
    }
    return options;
  }

  private String source(
      String table, String columns, int serverId, String startAt, boolean prompt) {
    return """
        CREATE TABLE %s (%s, PRIMARY KEY (id) NOT ENFORCED) WITH (
          'connector' = 'mysql-cdc', 'hostname' = '%s', 'port' = '%d', 'username' = '%s', 'password' = '%s',
          'database-name' = '%s', 'table-name' = '%1$s', 'server-id' = '%d-%d', 'server-time-zone' = 'UTC',
          'jdbc.properties.allowPublicKeyRetrieval' = 'true',
          'scan.incremental.snapshot.chunk.size' = '50000', 'scan.incremental.snapshot.backfill.skip' = 'true',
          'scan.snapshot.fetch.size' = '5000', 'debezium.poll.interval.ms' = '%d',
          'debezium.max.batch.size' = '8192', 'debezium.max.queue.size' = '32768', %s)"""
        .formatted(
            table,
            columns,
            database.server().host(),
            database.server().port(),
            database.user(),
            database.password(),
            database.name(),
            serverId,
            serverId + 9,
            prompt ? 5 : 10,
            startAt);
  }

  private String sink(String columns, boolean prompt) {
    return """
        CREATE TABLE documents (%s, PRIMARY KEY (id) NOT ENFORCED) WITH (
          'connector' = 'elasticsearch-7', 'hosts' = '%s', 'index' = '%s', 'sink.bulk-flush.max-size' = '10mb',
          'sink.bulk-flush.max-actions' = '%d', 'sink.bulk-flush.interval' = '%s')"""
        .formatted(columns, searchUrl, index, prompt ? 1000 : 5000, prompt ? "10ms" : "1s");
  }
}
