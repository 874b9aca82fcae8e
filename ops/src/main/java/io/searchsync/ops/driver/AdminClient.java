package io.searchsync.ops.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.ops.process.Await;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The admin API of one service. A failure shows the end of the service's log. */
public final class AdminClient extends RestClient {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final Service service;

  AdminClient(Service service, @Nullable String token) {
    super(
        HTTP,
        path -> {
          var request = HttpRequest.newBuilder(URI.create(service.url() + path));
          return token == null ? request : request.header("Authorization", "Bearer " + token);
        },
        service::logTail);
    this.service = service;
  }

  /** A client that sends another token, or none. */
  public AdminClient withToken(@Nullable String token) {
    return new AdminClient(service, token);
  }

  public JsonNode putDefinition(String index, String yaml) {
    return succeeded(pathOf(index), sendDefinition(index, "", yaml)).json();
  }

  /** With a query such as ?dryRun=true, and whatever the answer. */
  public Reply sendDefinition(String index, String query, String yaml) {
    service.owns(index);
    return call("PUT", pathOf(index) + query, "application/yaml", yaml.getBytes(UTF_8));
  }

  /** Returns once everything committed so far is searchable or dead-lettered. */
  public void sync(String index) {
    sync(index, Await.PATIENCE);
  }

  public void sync(String index, Duration timeout) {
    post(pathOf(index) + "/wait?timeout=" + timeout.toSeconds() + "s");
  }

  public JsonNode status(String index) {
    return get(pathOf(index));
  }

  /** Returns the status once it has that state. */
  public JsonNode awaitState(String index, String state) {
    return poll(pathOf(index), "the state " + state, status -> stateOf(status).equals(state));
  }

  /** Starts a reindex and returns its job. */
  public JsonNode reindex(String index) {
    return post(pathOf(index) + "/reindex");
  }

  /** Runs one pass and returns its result. */
  public JsonNode reconcile(String index, boolean repair) {
    return awaitSuccess(post(pathOf(index) + "/reconcile?repair=" + repair)).path("result");
  }

  /** Returns the job once it has ended in any way. */
  public JsonNode awaitJob(JsonNode job) {
    String path = "/api/jobs/" + job.path("id").asString();
    return poll(path, "the job to end", now -> !stateOf(now).equals("running"));
  }

  public JsonNode awaitSuccess(JsonNode job) {
    JsonNode ended = awaitJob(job);
    if (!stateOf(ended).equals("succeeded")) {
      throw failure("The job did not succeed: " + ended);
    }
    return ended;
  }

  /** The sum of a Prometheus metric's series for one index, or 0 if it has none yet. */
  public double metric(String name, String index) {
    String path = "/actuator/prometheus";
    return succeeded(path, call("GET", path, null))
        .body()
        .lines()
        .filter(line -> line.startsWith(name + "{") && line.contains("index=\"" + index + "\""))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  boolean answers() {
    try {
      // Not the indices' status: its count is a search, which makes an idle index refresh.
      return call("GET", "/api/jobs", null).status() < 500;
    } catch (UncheckedIOException notYet) {
      return false;
    }
  }

  private JsonNode poll(String path, String what, Predicate<JsonNode> reached) {
    JsonNode[] last = new JsonNode[1];
    service.await(
        () -> what + ", but " + path + " says " + last[0],
        () -> {
          last[0] = get(path);
          return reached.test(last[0]);
        });
    return last[0];
  }

  private static String stateOf(JsonNode node) {
    return node.path("state").asString();
  }

  private static String pathOf(String index) {
    return "/api/indices/" + encode(index);
  }
}
