package io.searchsync.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.searchsync.ops.driver.AdminClient;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.servers.Database;
import io.searchsync.ops.servers.Names;
import io.searchsync.ops.servers.SearchServer;
import io.searchsync.ops.servers.SharedServers;
import io.searchsync.ops.servers.SqlSession;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * One index and its tables. In SQL and definitions, {@code $goods} stands for this scenario's own
 * table of that name, so that scenarios can share a database and a service.
 */
public final class Scenario implements AutoCloseable {
  private static final Pattern TABLE = Pattern.compile("\\$(?=[a-z])");
  private static final JsonMapper EXACT =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  /** 1.50 and 1.5 are one number. */
  private static final Comparator<JsonNode> BY_VALUE =
      (a, b) ->
          a.isNumber() && b.isNumber()
              ? a.decimalValue().compareTo(b.decimalValue())
              : a.equals(b) ? 0 : 1;

  public final String index = Names.unique("t");
  public final Service service;
  public final SearchClient search;
  private final SqlSession session;

  /** On the shared service. */
  public Scenario() {
    this(SharedService.database(), SharedService.service(), SharedServers.search());
  }

  /** On a service that the test starts and closes itself. */
  public Scenario(Database database, Service service, SearchServer searchServer) {
    this.service = service;
    search = new SearchClient(searchServer);
    session = database.newSession();
  }

  public String expand(String text) {
    return TABLE.matcher(text).replaceAll(index + "_");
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

  public long number(String query) {
    return session.number(expand(query));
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
    sync();
    var expected = new TreeMap<String, JsonNode>();
    session
        .rows(
            "SELECT CAST(id AS CHAR) AS id, CAST(doc AS CHAR) AS doc FROM ("
                + expand(query)
                + ") expected")
        .forEach(
            row -> expected.put((String) row.get("id"), EXACT.readTree((String) row.get("doc"))));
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
                    "%s: MySQL has %s, the index %s"
                        .formatted(id, expected.get(id), indexed.get(id)))
            .toList();
    assertThat(differences).as(service::logTail).isEmpty();
  }

  /** Removes the index, so that a shared service does not keep working for it. */
  @Override
  public void close() {
    session.close();
    if (service.isAlive()) {
      admin().call("DELETE", path(""), null);
    }
  }
}
