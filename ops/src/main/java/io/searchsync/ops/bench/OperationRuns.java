package io.searchsync.ops.bench;

import io.searchsync.ops.driver.AdminClient;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.process.Command;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.Names;
import io.searchsync.ops.servers.SqlSession;
import java.util.List;
import java.util.stream.IntStream;

/** What an operator waits for, and what an idle service costs, as an installation grows. */
final class OperationRuns {
  private static final int INDICES = 50;
  private static final int UNRELATED_TABLES = 5000;

  private final Rig rig;
  private final Database database;
  private final Service service;
  private final AdminClient admin;
  private final String index = Names.unique("operated");
  private final String path = "/api/indices/" + index;
  private final int rows;

  private OperationRuns(Rig rig, Database database, Service service, int rows) {
    this.rig = rig;
    this.database = database;
    this.service = service;
    this.rows = rows;
    admin = service.admin();
  }

  static void run(Rig rig) {
    int rows = rig.options().goods / 10;
    try (Database database = TableKind.all().get(0).generate(rig.mysql(), rows);
        var service = rig.service(database)) {
      var runs = new OperationRuns(rig, database, service, rows);
      runs.alone();
      runs.deadLetters();
      runs.manyIndices();
      runs.manyTables();
    }
  }

  private void alone() {
    database.execute("UPDATE t SET label = '1'");
    service.define(index, "{table: t, fields: {n: {}, label: {mapping: {type: integer}}}}");
    service.start().admin().sync(index);
    idle("one index");
    commands("one index");
    time("one index", "the console's page", () -> admin.call("GET", "/", null));
    time("one index", "wait", () -> admin.sync(index));
    time("one index", "search", () -> admin.get(path + "/search?filter=n:7"));
  }

  private void deadLetters() {
    String name = "%,d dead letters".formatted(rows);
    database.execute("UPDATE t SET label = 'none'");
    once(name, "to be refused and stored", () -> admin.sync(index));
    if (admin.status(index).path("deadLetters").asInt(0) != rows) {
      rig.report().fail(name + ": the status says " + admin.status(index));
    }
    String letters = "/api/dead-letters";
    time(name, "status", () -> admin.status(index));
    time(name, "a page of them", () -> admin.get(letters + "?index=" + index));
    time(name, "one by id", () -> admin.get(letters + "?index=" + index + "&id=7"));
    time(name, "their causes", () -> admin.get(letters + "/causes"));
    time(name, "explain", () -> admin.get(path + "/documents/7"));
    time(name, "metrics", () -> admin.call("GET", "/actuator/prometheus", null));
    once(
        name,
        "to replay all",
        () -> admin.awaitSuccess(admin.post(letters + "/replay?index=" + index)));
    once(name, "to discard all", () -> admin.delete(letters + "?index=" + index));
    database.execute("UPDATE t SET label = '2'");
    admin.sync(index);
  }

  private void manyIndices() {
    String name = INDICES + " indices";
    database.execute(
        "CREATE TABLE small (k INT PRIMARY KEY, n INT); INSERT INTO small SELECT n, n FROM numbers LIMIT 1000");
    List<String> names = IntStream.range(1, INDICES).mapToObj(i -> index + "_" + i).toList();
    once(
        name,
        "to create and load them",
        () ->
            names.stream()
                .map(each -> admin.putDefinition(each, "{table: small, fields: [n]}"))
                .toList()
                .forEach(admin::awaitSuccess));
    database.execute("UPDATE small SET n = n + 1");
    once(name, "for each to follow 1,000 changes", () -> names.forEach(admin::sync));
    time(name, "status of all", () -> admin.get("/api/indices"));
    idle(name);
    once(name, "to restart until wait answers", () -> service.restart().admin().sync(index));
    names.forEach(each -> admin.delete("/api/indices/" + each));
  }

  private void manyTables() {
    String name = "%,d unrelated tables".formatted(UNRELATED_TABLES);
    try (SqlSession sql = database.newSession()) {
      sql.execute("SET GLOBAL innodb_file_per_table = OFF");
      IntStream.range(0, UNRELATED_TABLES)
          .forEach(i -> sql.execute("CREATE TABLE other_" + i + " (k INT PRIMARY KEY)"));
      sql.execute("SET GLOBAL innodb_file_per_table = ON");
    }
    once(name, "to pass their creation", () -> admin.sync(index));
    once(name, "to restart until wait answers", () -> service.restart().admin().sync(index));
    commands(name);
  }

  private void idle(String name) {
    Await.pause(rig.options().duration().dividedBy(3));
    double cpu = cpuSeconds();
    long binlog = binlogBytes();
    double seconds = Stopwatch.time(() -> Await.pause(rig.options().duration().dividedBy(2)));
    add(name, "% of a core when idle", 100 * (cpuSeconds() - cpu) / seconds);
    add(name, "MB of binlog a day when idle", (binlogBytes() - binlog) / seconds * 86_400 / 1e6);
  }

  private double cpuSeconds() {
    return Rig.cpuSeconds(service.process()).orElseThrow();
  }

  private long binlogBytes() {
    return database.rows("SHOW BINARY LOGS").stream()
        .mapToLong(file -> Long.parseLong(String.valueOf(file.get("File_size"))))
        .sum();
  }

  private void commands(String name) {
    for (String line :
        List.of("--help", "init numbers", "check", "preview " + index + " 7", "status")) {
      String[] words = line.split(" ", -1);
      time(
          name,
          "the command " + words[0],
          () -> {
            Command.Result result = service.cli(words);
            service.undefine("numbers");
            if (result.exitCode() != 0) {
              rig.report().fail(line + ": " + result.output());
            }
          });
    }
  }

  /** The report takes the median. */
  private void time(String name, String call, Runnable work) {
    IntStream.range(0, 5).forEach(i -> add(name, "ms for " + call, 1000 * Stopwatch.time(work)));
  }

  private void once(String name, String what, Runnable work) {
    add(name, "s " + what, Stopwatch.time(work));
  }

  private void add(String name, String measure, double value) {
    rig.report().add(name, Searchsync.NAME, measure, value);
  }
}
