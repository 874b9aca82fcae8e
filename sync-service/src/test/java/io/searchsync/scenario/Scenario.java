package io.searchsync.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.AdminClient;
import io.searchsync.ops.driver.Reply;
import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.Names;
import io.searchsync.ops.servers.SearchServer;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.ops.servers.SqlSession;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One index and its tables. In SQL and definitions, {@code $goods} stands for this scenario's own
 * table of that name, so that scenarios can share a database and a service.
 */
public final class Scenario implements AutoCloseable {
  private static final Pattern TABLE = Pattern.compile("\\$(?=[a-z])");

  /** 1.50 and 1.5 are one number. */
  private static final Comparator<JsonNode> BY_VALUE =
      (a, b) ->
          a.isNumber() && b.isNumber()
              ? a.decimalValue().compareTo(b.decimalValue())
              : a.equals(b) ? 0 : 1;

  public final String index = Names.unique("t");
  public final Service service;
  public final SearchClient search;
  private final Database database;
  private final String prefix;
  private final SqlSession session;

  /** The jobs whose repairs are accounted for. */
  private final Set<Long> excused = new HashSet<>();

  private boolean repairsAllowed;

  /** On the shared service. */
  public Scenario() {
    this(SharedService.database(), SharedService.service(), SharedServers.search());
  }

  /** On a service that the test starts and closes itself. */
  public Scenario(Database database, Service service, SearchServer searchServer) {
    this(database, service, new SearchClient(searchServer), null);
  }

  private Scenario(
      Database database, Service service, SearchClient search, @Nullable String prefix) {
    this.database = database;
    this.service = service;
    this.search = search;
    this.prefix = prefix == null ? index + "_" : prefix;
    session = database.newSession();
  }

  /** Another index on the same tables, with a session of its own. */
  public Scenario sibling() {
    return new Scenario(database, service, search, prefix);
  }

  /**
   * SQL for the JSON array of a value over some rows, as in {@code array("JSON_QUOTE(name)", "id",
   * "$tags")}.
   */
  public static String array(String json, String order, String from) {
    return "(SELECT JSON_EXTRACT(CONCAT('[', COALESCE(GROUP_CONCAT(%s ORDER BY %s), ''), ']'), '$') FROM %s)"
        .formatted(json, order, from);
  }

  public String expand(String text) {
    return TABLE.matcher(text).replaceAll(prefix);
  }

  public AdminClient admin() {
    return service.admin();
  }

  /** The REST path of this index, with something after it. */
  public String path(String rest) {
    return "/api/indices/" + index + rest;
  }

  /** All on one connection, so SET and BEGIN carry over. */
  public void sql(String statements, Object... values) {
    session.execute(expand(statements), values);
  }

  /** Changes tables without the service hearing of it. */
  public void unlogged(String statements) {
    database.unlogged(expand(statements));
  }

  public State state() {
    return new State(service);
  }

  public long number(String query) {
    return session.number(expand(query));
  }

  /** Its SQL is not expanded. */
  public SqlSession session() {
    return session;
  }

  /** Applies a definition over REST, and waits until it serves. */
  public void define(String yaml) {
    admin().awaitSuccess(admin().putDefinition(index, expand(yaml)));
  }

  /** Writes the definition's file, for the service's next start. */
  public void defineInFile(String yaml) {
    service.define(index, expand(yaml));
  }

  public void sync() {
    admin().sync(index);
  }

  public JsonNode status() {
    return admin().status(index);
  }

  /**
   * Waits, then compares the whole index with a query that gives {@code id} and {@code doc}, a
   * JSON_OBJECT.
   */
  public void assertEquals(String query) {
    assertEquals(documents(query));
  }

  /** As {@link #assertEquals}, where a pass may have been needed since the last comparison. */
  public void assertEqualsAfterRepair(String query) {
    compare(documents(query));
    jobs().forEach(job -> excused.add(job.path("id").asLong()));
  }

  private Map<String, JsonNode> documents(String query) {
    session.execute("SET group_concat_max_len = 1 << 24");
    var expected = new TreeMap<String, JsonNode>();
    session
        .rows(
            "SELECT CAST(id AS CHAR) AS id, CAST(doc AS CHAR) AS doc FROM ("
                + expand(query)
                + ") expected")
        .forEach(
            row ->
                expected.put(
                    (String) row.get("id"), RestClient.JSON.readTree((String) row.get("doc"))));
    return expected;
  }

  /**
   * Waits, then compares the whole index with these documents by id. It also fails on a repair that
   * the test has not expected, since that would hide a change that the stream had lost.
   */
  public void assertEquals(Map<String, JsonNode> expected) {
    compare(expected);
    assertNoUnexpectedRepair();
  }

  /** Waits, and finds no document. */
  public void assertEmpty() {
    sync();
    assertThat(search.ids(index)).isEmpty();
  }

  /** For a test that plants damage, or hides changes from the binlog, throughout. */
  public Scenario allowRepairs() {
    repairsAllowed = true;
    return this;
  }

  public void assertNoUnexpectedRepair() {
    if (!repairsAllowed) {
      List<JsonNode> repairs =
          jobs()
              .valueStream()
              .filter(job -> !excused.contains(job.path("id").asLong()))
              .filter(
                  job -> job.findValues("repaired").stream().anyMatch(count -> count.asLong() > 0))
              .toList();

      assertThat(repairs).as("repairs that the test did not expect").isEmpty();
    }
  }

  private JsonNode jobs() {
    return admin().get("/api/jobs?limit=1000&index=" + index);
  }

  private void compare(Map<String, JsonNode> expected) {

    assertThat(expected)
        .as("the documents to compare with. For none, use assertEmpty")
        .isNotEmpty();
    sync();
    Map<String, JsonNode> indexed = search.sources(index);
    List<String> differences =
        Stream.concat(expected.keySet().stream(), indexed.keySet().stream())
            .distinct()
            .filter(
                id ->
                    !expected.containsKey(id)
                        || !indexed.containsKey(id)
                        || !expected.get(id).equals(BY_VALUE, indexed.get(id)))
            .limit(10)
            .map(
                id ->
                    "%s: MySQL has %.2000s, the index %.2000s"
                        .formatted(id, expected.get(id), indexed.get(id)))
            .toList();
    assertThat(differences).as(service::logTail).isEmpty();
  }

  /**
   * Fails if the index owes its state to the reconciler, and not to the load and the stream alone.
   */
  public void assertNoRepair() {
    JsonNode jobs = jobs();
    assertThat(jobs).isNotEmpty();
    for (JsonNode job : jobs) {
      // An embedded state owes a pass after each kill.
      boolean pass = service.hasEmbeddedState() && job.path("kind").asString().equals("reconcile");
      assertThat(job.at(pass ? "/result/clean" : "/result/verification/clean").asBoolean(false))
          .as("a load that needed no repair: %s", job)
          .isTrue();
    }
  }

  /** A metric of this index, as in {@code documents_written_total}. */
  public long metric(String name) {
    return (long) admin().metric("searchsync_" + name, index);
  }

  public JsonNode deadLetters() {
    return admin().get("/api/dead-letters?index=" + index);
  }

  /**
   * Waits for a document's value without {@link #sync}, which would hurry counters and wait for
   * fan-outs.
   */
  public void awaitValue(String id, String pointer, String text) {
    service.await(
        "%s of document %s to be %s".formatted(pointer, id, text),
        () -> value(id, pointer).equals(text));
  }

  /** What the index holds this moment, or empty text. */
  public String value(String id, String pointer) {
    return search.document(index, id).map(document -> document.at(pointer).asString("")).orElse("");
  }

  /** Removes the index, so that a shared service does not keep working for it. */
  @Override
  public void close() {
    session.close();
    if (service.isAlive()) {
      try {
        assertNoUnexpectedRepair();
      } finally {
        admin().call("DELETE", path(""), null);
      }
    }
  }

  /** The ids that a search by this index or alias finds, sorted. */
  public List<String> find(String name, String query) {
    return search
        .post("/" + name + "/_search?_source=false", "{\"query\": " + query + "}")
        .findValuesAsString("_id")
        .stream()
        .sorted()
        .toList();
  }

  /**
   * Applies a definition with a query such as ?inPlace=true, and gives the plan, or the job once it
   * has succeeded.
   */
  public JsonNode apply(String query, String yaml) {
    Reply reply = admin().sendDefinition(index, query, expand(yaml));
    assertThat(reply.status()).as(reply.body()).isIn(200, 202);
    return reply.status() == 200 ? reply.json() : admin().awaitSuccess(reply.json());
  }
}
