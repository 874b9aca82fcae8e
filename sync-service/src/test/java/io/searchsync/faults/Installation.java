package io.searchsync.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.Reply;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.process.Command;
import io.searchsync.ops.process.Loopback;
import io.searchsync.ops.samples.Numbers;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SearchServer;
import io.searchsync.ops.servers.SqlSession;
import io.searchsync.scenario.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import tools.jackson.databind.JsonNode;

/** A service with one index, and no scheduled pass that could hide a lost change. */
final class Installation implements AutoCloseable {
  private static final String GOODS =
      "SELECT id, JSON_OBJECT('title', title, 'price', price) AS doc FROM goods";

  final Database database;
  final Service service;
  final Scenario shop;
  final String index;
  private String expected = GOODS;
  private boolean readsAReplica;

  Installation(Database database, SearchServer search) {
    this.database = database;

    service = new Service(database, search).set("searchsync.reconcile.schedule", "off");
    shop = new Scenario(database, service, search);
    index = shop.index;
    shop.defineInFile("{table: goods, fields: [title, price]}");
  }

  static void createGoods(SqlSession session, int rows) {
    session.execute("CREATE TABLE goods (id INT PRIMARY KEY, title MEDIUMTEXT, price INT)");
    session.execute(
        "INSERT INTO goods SELECT n, CONCAT('item ', n), 0 FROM " + Numbers.table(rows));
  }

  /** Instead of the plain table of goods. */
  Installation define(String yaml, String expectedQuery) {
    shop.defineInFile(yaml);
    expected = expectedQuery;
    return this;
  }

  /** For a second installation on the same tables. */
  Installation withControlSchema(String name) {
    database.execute("GRANT ALL ON %s.* TO %s".formatted(name, database.user()));
    service.set("searchsync.mysql.control-schema", name);

    return this;
  }

  /** With the three grants for reading, and no more. */
  Installation readOnly() {
    database.readOnly();
    service.withEmbeddedState();
    return this;
  }

  /** Also where the tests' default is to only read. */
  Installation withStateOnTheSource() {
    service.set("searchsync.state.store", null);
    return withControlSchema(database.controlSchema());
  }

  /** Follows a replica of the database's server, so that each comparison names its commits. */
  Installation reading(int replicaPort) {
    readsAReplica = true;
    service.set("searchsync.mysql.port", replicaPort);
    return seeingReplication();
  }

  Installation scanning(int replicaPort) {
    service
        .set("searchsync.mysql.replica.host", Loopback.HOST)
        .set("searchsync.mysql.replica.port", replicaPort);
    return seeingReplication();
  }

  private Installation seeingReplication() {
    if (database.server().version().isMariaDb()) {
      database.execute("GRANT SLAVE MONITOR ON *.* TO " + database.user());
    }
    return this;
  }

  /** The output of a command that must succeed. */
  String command(String... words) {
    Command.Result result = service.cli(words);
    assertThat(result.exitCode()).as(result.output()).isZero();
    return result.output();
  }

  /** The answer of {@code wait}, with this query. */
  Reply waitWith(String query) {
    return shop.admin().call("POST", shop.path("/wait?" + query), null);
  }

  private void awaitCommits() {
    if (readsAReplica) {
      Reply reply =
          waitWith(
              "timeout=%ds&gtid=%s"
                  .formatted(Await.PATIENCE.toSeconds(), database.server().transactions()));
      assertThat(reply.status()).as(() -> reply.body() + service.logTail()).isEqualTo(200);
    }
  }

  Installation on(OwnServers.Kafka kafka) {
    service
        .set("searchsync.kafka.bootstrap-servers", kafka.address())
        .set("searchsync.kafka.topic-prefix", index)
        .set("searchsync.kafka.partitions", 2);
    return this;
  }

  /** Of an installation {@link #on} an external cluster. */
  String changesTopic() {
    return index + "." + index + ".changes";
  }

  void start() {
    service.start();
    assertRecovers();
  }

  /** Touches rows that no other call does, so that a later change cannot make up for a lost one. */
  void change(int number) {
    database.execute(change(number, 20));
  }

  static String change(int number, int rows) {
    int first = number * rows + 1;
    return """
        UPDATE goods SET price = price + 1 WHERE id BETWEEN %d AND %d;
        DELETE FROM goods WHERE id = %d;
        INSERT INTO goods (id, title, price) VALUES (-%d, 'new', 1)"""
        .formatted(first, first + rows - 1, first, first);
  }

  /** After a restart of MySQL: a session learns of it by one call that fails. */
  void reconnect() {
    for (Runnable call :
        List.<Runnable>of(() -> database.number("SELECT 1"), () -> shop.number("SELECT 1"))) {
      try {
        call.run();
      } catch (IllegalStateException lost) {
        call.run();
      }
    }
  }

  /** Waits until the status blames the component. Health is then down, and liveness up. */
  void assertStalls(String component) {
    var last = new AtomicReference<JsonNode>();
    Await.until(
        () -> "a stall that names " + component + ", but the status is " + last + service.logTail(),
        Await.PATIENCE,
        () -> {
          last.set(shop.status());
          return last.get().path("state").asString().equals("stalled")
              && last.get().path("reason").asString("").contains(component);
        });
    assertThat(probe("")).as("health").isEqualTo(503);
    assertThat(probe("/liveness")).as("liveness").isEqualTo(200);
  }

  /** The index gets equal to MySQL and the state back to live, with no help and no dead letter. */
  void assertRecovers() {
    awaitCommits();
    shop.assertEquals(expected);
    assertLive();
  }

  /** The same, after a fault that owes a repair. */
  void assertRecoversByRepair() {
    awaitCommits();
    shop.assertEqualsAfterRepair(expected);
    assertLive();
  }

  private void assertLive() {
    JsonNode status = shop.admin().awaitState(index, "live");
    assertThat(status.path("deadLetters").asLong(0)).isZero();
    service.await("health to be up", () -> probe("") == 200);
  }

  void assertStopsInTime() {
    int logged = service.log().length();
    long began = System.nanoTime();
    service.stop();
    assertThat(Duration.ofNanos(System.nanoTime() - began))
        .as("an orchestrator's usual grace")
        .isLessThan(Duration.ofSeconds(30));
    assertThat(service.log().substring(logged)).contains("Stopped").doesNotContain("\tat ");
  }

  /**
   * Asks for a job until the service has recovered enough to agree, or says that one is running
   * already.
   */
  void begin(String job) {
    service.await(
        job + " to start",
        () -> Set.of(202, 409).contains(shop.admin().call("POST", shop.path(job), null).status()));
  }

  /** The cause of each reconcile so far. */
  List<String> passes() {
    return jobs("reconcile").stream().map(job -> job.at("/result/cause").asString("")).toList();
  }

  List<JsonNode> jobs(String kind) {
    var jobs = new ArrayList<JsonNode>();
    while (true) {
      String after =
          jobs.isEmpty() ? "" : "&after=" + jobs.get(jobs.size() - 1).path("id").asLong();
      JsonNode page = shop.admin().get("/api/jobs?kind=" + kind + "&index=" + index + after);
      if (page.isEmpty()) {
        return jobs;
      }
      page.forEach(jobs::add);
    }
  }

  /** A metric that has no index, with as much of its labels as tells it apart. */
  double gauge(String name) {
    return shop.admin()
        .call("GET", "/actuator/prometheus", null)
        .body()
        .lines()
        .filter(line -> line.startsWith(name.contains("{") ? name : name + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .findFirst()
        .orElse(Double.NaN);
  }

  private int probe(String group) {
    return shop.admin().withToken(null).call("GET", "/actuator/health" + group, null).status();
  }

  @Override
  public void close() {
    try (service) {
      if (service.isAlive()) {
        shop.assertNoUnexpectedRepair();
      }
    }
    shop.close();
  }
}
