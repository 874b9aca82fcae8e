package io.searchsync.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.base.Failures;
import io.searchsync.base.Pause;
import io.searchsync.config.BadInputException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;

/** Calls to the running service. */
final class Api {
  /** The service is down or not ready, so the same call may work later. */
  static final class Unavailable extends Failures.Explained {
    Unavailable(String message) {
      super(message);
    }
  }

  /**
   * @param more whether the limit cut the list short
   */
  record Listing(ArrayNode items, boolean more) {}

  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int PAGE = 1000;
  private static final Pattern NEXT = Pattern.compile("[?&]after=([^&>]*)");
  private static final JsonMapper EXACT =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  private final Endpoint endpoint;
  private final HttpClient client;

  Api(Endpoint endpoint) {
    this.endpoint = endpoint;
    client = endpoint.client();
  }

  JsonNode call(String method, Route route) {
    return read(send(request(route).method(method, HttpRequest.BodyPublishers.noBody())));
  }

  JsonNode call(String method, Route route, String type, String body) {
    return read(
        send(
            request(route)
                .header("Content-Type", type)
                .method(method, HttpRequest.BodyPublishers.ofString(body))));
  }

  /** A POST that the service may hold for this long before it answers. */
  JsonNode longPost(Route route, Duration hold) {
    return read(
        send(
            request(route).timeout(hold.plus(PATIENCE)).POST(HttpRequest.BodyPublishers.noBody())));
  }

  Listing list(Route route, int limit) {
    ArrayNode items = EXACT.createArrayNode();
    String after = null;
    do {
      var response =
          send(
              request(
                  route.with("limit", Math.min(PAGE, limit - items.size())).with("after", after)));
      read(response).forEach(items::add);
      Matcher next = NEXT.matcher(response.headers().firstValue("Link").orElse(""));
      after = next.find() ? next.group(1) : null;
    } while (after != null && items.size() < limit);
    return new Listing(items, after != null);
  }

  private HttpRequest.Builder request(Route route) {
    return HttpRequest.newBuilder(URI.create(endpoint.url + route.text()))
        .timeout(PATIENCE)
        .header("Authorization", "Bearer " + endpoint.token());
  }

  private HttpResponse<String> send(HttpRequest.Builder request) {
    try {
      return client.send(request.build(), HttpResponse.BodyHandlers.ofString(UTF_8));
    } catch (SSLException e) {
      throw new BadInputException(
          "TLS to %s failed: %s. Give --ca-certificate, and with --url a host that the certificate lists."
              .formatted(endpoint.url, Failures.rootMessage(e)));
    } catch (IOException e) {
      throw new Unavailable(
          "searchsync does not answer at %s. Start it with `searchsync run`, or say where it is with --config or --url."
              .formatted(endpoint.url));
    } catch (InterruptedException e) {
      throw new Pause.Stopped(e);
    }
  }

  private JsonNode read(HttpResponse<String> response) {
    int status = response.statusCode();
    JsonNode body;
    try {
      body = EXACT.readTree(response.body());
    } catch (JacksonException e) {
      body = EXACT.missingNode();
    }
    if (status / 100 == 2 && body.isContainer()) {
      return body;
    }
    if (status == 401) {
      throw new BadInputException(
          "searchsync at %s refused the token. Use the config file that it runs on, or set SEARCHSYNC_ADMIN_TOKEN."
              .formatted(endpoint.url));
    }
    String detail =
        CommandWords.of(
            body.path("detail")
                .asString(
                    "What answers at %s (HTTP %d) is not searchsync. Check server.port or --url."
                        .formatted(endpoint.url, status)));
    throw status == 502 || status == 503 ? new Unavailable(detail) : new BadInputException(detail);
  }
}
