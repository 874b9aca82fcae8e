package io.searchsync.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.AdminClient;
import io.searchsync.ops.driver.Reply;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.scenario.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One table of goods and its index, for tests of the admin API. */
public final class Shop implements AutoCloseable {
  public static final String TITLES = "{table: $goods, fields: [title]}";
  public static final String TITLES_SQL =
      "SELECT id, JSON_OBJECT('title', title) AS doc FROM $goods";
  public static final String CODES = "{table: $goods, fields: [title, code]}";
  public static final String CODES_SQL =
      "SELECT id, JSON_OBJECT('title', title, 'code', code) AS doc FROM $goods";

  /** The index refuses a row whose code is no number. */
  public static final String NUMERIC_CODES =
      "{table: $goods, fields: {title: {}, code: {mapping: {type: integer}}}}";

  public final Scenario scenario;
  public final String index;
  public final AdminClient admin;
  public final SearchClient search;

  public Shop(int rows) {
    this(OperatedService.DATABASE, OperatedService.service(), rows);
  }

  public Shop(Database database, Service service, int rows) {

    scenario = new Scenario(database, service, SharedServers.search());
    index = scenario.index;
    admin = scenario.admin();
    search = scenario.search;
    sql(
        "CREATE TABLE $goods (id INT PRIMARY KEY, title VARCHAR(99), code VARCHAR(99)); INSERT INTO $goods VALUES "
            + IntStream.rangeClosed(1, rows)
                .mapToObj(id -> "(%d, 'item %d', '%d')".formatted(id, id, id))
                .collect(Collectors.joining(",")));
  }

  public void sql(String statements) {
    scenario.sql(statements);
  }

  /** Changes rows without the service hearing of it. */
  public void unlogged(String statements) {
    scenario.unlogged(statements);
  }

  public Shop live(String yaml) {
    scenario.define(yaml);
    return this;
  }

  public Reply put(String query, String yaml) {
    return admin.sendDefinition(index, query, scenario.expand(yaml));
  }

  /** Gives the job. */
  public JsonNode apply(String query, String yaml) {
    Reply reply = put(query, yaml);
    assertThat(reply.status()).as(reply.body()).isEqualTo(202);
    return reply.json();
  }

  public Reply post(String rest) {
    return admin.call("POST", scenario.path(rest), null);
  }

  /** Starts a job and waits for it to succeed. */
  public JsonNode run(String rest) {
    return admin.awaitSuccess(admin.post(scenario.path(rest)));
  }

  /** Gives the job's error. */
  public String awaitFailure(JsonNode job) {
    JsonNode ended = admin.awaitJob(job);
    assertThat(ended.path("state").asString()).as(ended::toString).isEqualTo("failed");
    return ended.path("error").asString();
  }

  public void await(String what, BooleanSupplier condition) {
    scenario.service.await(what, condition);
  }

  /** The one physical index that answers searches. */
  public String behindAlias() {
    List<String> names = search.indicesBehind(index);
    assertThat(names).hasSize(1);
    return names.get(0);
  }

  public List<String> physicalIndices() {
    return search.indicesBehind(index + "-*");
  }

  /** The states of the generations that are not retired, oldest first. */
  public List<String> states() {
    return generations()
        .map(found -> found.path("state").asString())
        .filter(state -> !state.equals("retired"))
        .toList();
  }

  public JsonNode generation(String state) {
    return generations()
        .filter(found -> found.path("state").asString().equals(state))
        .findFirst()
        .orElseThrow();
  }

  private Stream<JsonNode> generations() {
    return scenario.status().path("generations").valueStream();
  }

  public static void assertProblem(Reply reply, int status, String... detail) {
    assertThat(reply.status()).as(reply.body()).isEqualTo(status);
    assertThat(reply.header("Content-Type"))
        .as(reply.body())
        .startsWith("application/problem+json");
    assertThat(reply.json().path("status").asInt()).isEqualTo(status);
    assertThat(reply.json().path("detail").asString()).contains(detail);
  }

  /** Follows the Link headers. */
  public List<JsonNode> pages(String first) {
    var pages = new ArrayList<JsonNode>();
    for (String path = first; !path.isEmpty(); ) {
      Reply reply = admin.call("GET", path, null);
      assertThat(reply.status()).as(reply.body()).isEqualTo(200);
      pages.add(reply.json());
      path = reply.header("Link").replaceFirst("<(.*)>; rel=\"next\"", "$1");
    }
    return pages;
  }

  public static List<String> texts(List<JsonNode> arrays, String field) {
    return arrays.stream()
        .flatMap(JsonNode::valueStream)
        .map(item -> item.path(field).asString())
        .toList();
  }

  @Override
  public void close() {
    scenario.close();
  }
}
