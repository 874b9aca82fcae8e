package io.searchsync.deployment;

import static io.searchsync.ops.process.Await.unchecked;

import io.searchsync.ops.driver.Checkout;
import io.searchsync.ops.driver.RestClient;
import io.searchsync.ops.driver.Service;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.process.Child;
import io.searchsync.ops.process.Loopback;
import io.searchsync.ops.process.Scratch;
import io.searchsync.ops.servers.Tool;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A Prometheus on the shipped configuration, with only its target and intervals changed. */
final class Prometheus implements AutoCloseable {
  private final HttpClient http = HttpClient.newHttpClient();
  private final Path folder = Scratch.folder("prometheus");
  private final String address = Loopback.HOST + ":" + Loopback.freePort();
  private final Child child;

  Prometheus(Service service) {
    Scratch.write(folder.resolve("searchsync-token"), service.token());
    Scratch.write(folder.resolve("alerts.yml"), shipped("alerts.yml"));
    Scratch.write(
        folder.resolve("prometheus.yml"),
        shipped("prometheus.yml")
            .replace("searchsync:8080", URI.create(service.url()).getAuthority())
            .replace("10s", "1s"));
    child =
        new Child(
            List.of(
                Tool.PROMETHEUS.path().toString(),
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                "--web.listen-address=" + address),
            Map.of(),
            folder.resolve("log"));
    Await.until(child::logTail, Await.PATIENCE, () -> child.log().contains("Server is ready"));
  }

  /** Whether the query gives at least one number. */
  boolean hasData(String query) {
    return api("query?query=" + RestClient.encode(query))
        .path("result")
        .valueStream()
        .anyMatch(series -> !series.at("/value/1").asString().equals("NaN"));
  }

  JsonNode api(String path) {
    var request = HttpRequest.newBuilder(URI.create("http://" + address + "/api/v1/" + path));
    var response = unchecked(() -> http.send(request.build(), BodyHandlers.ofString()));
    if (response.statusCode() != 200) {
      throw new IllegalStateException(path + " answered " + response.body());
    }
    return RestClient.JSON.readTree(response.body()).path("data");
  }

  @Override
  public void close() {
    child.kill();
    Scratch.delete(folder);
  }

  private static String shipped(String file) {
    return unchecked(() -> Files.readString(Checkout.resolve("ops/prometheus/" + file)));
  }
}
