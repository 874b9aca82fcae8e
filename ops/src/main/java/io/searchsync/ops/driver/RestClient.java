package io.searchsync.ops.driver;

import static io.searchsync.ops.process.Await.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** JSON over HTTP. The calls that return a tree fail unless the status is 2xx. */
public class RestClient {
  /** Reads fractions as decimals, so that a comparison sees every digit. */
  public static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  private static final Duration TIMEOUT = Duration.ofMinutes(15);

  private final HttpClient http;
  private final Function<String, HttpRequest.Builder> requestFor;
  private final Supplier<String> diagnosis;

  RestClient(
      HttpClient http,
      Function<String, HttpRequest.Builder> requestFor,
      Supplier<String> diagnosis) {
    this.http = http;
    this.requestFor = requestFor;
    this.diagnosis = diagnosis;
  }

  /** Makes text safe as one segment of a path, or as a query value. */
  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  public Reply call(String method, String path, @Nullable String json) {
    return call(method, path, "application/json", json == null ? null : json.getBytes(UTF_8));
  }

  public Reply call(String method, String path, String contentType, byte @Nullable [] body) {
    HttpRequest.Builder request = requestFor.apply(path).timeout(TIMEOUT);
    if (body == null) {
      request.method(method, BodyPublishers.noBody());
    } else {
      request.header("Content-Type", contentType).method(method, BodyPublishers.ofByteArray(body));
    }
    return unchecked(
        () -> {
          try {
            var response = http.send(request.build(), BodyHandlers.ofString(UTF_8));
            return new Reply(response.statusCode(), response.headers(), response.body());
          } catch (IOException e) {
            throw new UncheckedIOException(
                "%s %s got no answer. %s".formatted(method, path, diagnosis.get()), e);
          }
        });
  }

  public JsonNode get(String path) {
    return succeeded(path, call("GET", path, null)).json();
  }

  public JsonNode post(String path) {
    return succeeded(path, call("POST", path, null)).json();
  }

  public JsonNode post(String path, String json) {
    return succeeded(path, call("POST", path, json)).json();
  }

  public JsonNode put(String path, String json) {
    return succeeded(path, call("PUT", path, json)).json();
  }

  public JsonNode delete(String path) {
    return succeeded(path, call("DELETE", path, null)).json();
  }

  final Reply succeeded(String path, Reply reply) {
    if (reply.status() / 100 != 2) {
      throw failure("%s answered %d: %.2000s".formatted(path, reply.status(), reply.body()));
    }
    return reply;
  }

  final IllegalStateException failure(String message) {
    return new IllegalStateException(message + "\n" + diagnosis.get());
  }
}
