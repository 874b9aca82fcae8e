package io.searchsync.ops.servers;

import static io.searchsync.ops.process.Await.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.ops.process.Loopback;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One node of Elasticsearch or OpenSearch. */
public final class SearchServer extends Server {
  /** The superuser of a secured server. */
  public static final String USER = "elastic";

  public static final String PASSWORD = UUID.randomUUID().toString();

  private final SearchVersion version;
  private final boolean secured;
  private final HttpClient http;

  SearchServer(SearchVersion version, int port, @Nullable Certificates tls, @Nullable Host host) {
    super(port, host);
    this.version = version;
    this.secured = tls != null;
    var builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
    this.http = (tls == null ? builder : builder.sslContext(tls.trust())).build();
  }

  /** Starts a light server of the selected version, with further node settings. */
  public static SearchServer launch(Map<String, String> settings) {
    return launch(SearchVersion.selected(), Tuning.LIGHT, settings);
  }

  public static SearchServer launch(
      SearchVersion version, Tuning tuning, Map<String, String> settings) {
    return launch(version, tuning, null, settings);
  }

  private static SearchServer launch(
      SearchVersion version,
      Tuning tuning,
      @Nullable Certificates tls,
      Map<String, String> settings) {
    int port = Loopback.freePort();
    Host host = new SearchHosts(version, tuning, tls, settings).create(port);
    var server = new SearchServer(version, port, tls, host);
    server.start();
    return server;
  }

  /** Starts Elasticsearch 8 with TLS, passwords and API keys. */
  public static SearchServer launchSecured(Certificates tls) {
    return launch(SearchVersion.ELASTICSEARCH_8_19, Tuning.LIGHT, tls, Map.of());
  }

  public SearchVersion version() {
    return version;
  }

  public String url() {
    return (secured ? "https" : "http") + "://" + host() + ":" + port();
  }

  /** A client that trusts this server. */
  public HttpClient http() {
    return http;
  }

  /** The start of a request as the superuser. */
  public HttpRequest.Builder request(String path) {
    var request = HttpRequest.newBuilder(URI.create(url() + path));
    String login = Base64.getEncoder().encodeToString((USER + ":" + PASSWORD).getBytes(UTF_8));
    return secured ? request.header("Authorization", "Basic " + login) : request;
  }

  @Override
  boolean answers() {
    HttpRequest health =
        request("/_cluster/health?wait_for_status=yellow&timeout=2s")
            .timeout(Duration.ofSeconds(10))
            .build();
    return unchecked(
        () -> {
          try {
            return http.send(health, BodyHandlers.discarding()).statusCode() == 200;
          } catch (IOException notYet) {
            return false;
          }
        });
  }
}
