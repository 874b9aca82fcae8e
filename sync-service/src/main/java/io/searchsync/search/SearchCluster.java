package io.searchsync.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import co.elastic.clients.transport.rest5_client.low_level.Request;
import co.elastic.clients.transport.rest5_client.low_level.RequestOptions;
import co.elastic.clients.transport.rest5_client.low_level.Response;
import co.elastic.clients.transport.rest5_client.low_level.ResponseException;
import co.elastic.clients.transport.rest5_client.low_level.Rest5Client;
import co.elastic.clients.transport.rest5_client.low_level.Rest5ClientBuilder;
import io.searchsync.base.Failures;
import io.searchsync.base.Json;
import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.ElasticsearchSettings;
import io.searchsync.config.TrustedAuthority;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.hc.client5.http.impl.async.CloseableHttpAsyncClient;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.BasicHeader;
import org.apache.hc.core5.reactor.IOReactorConfig;
import org.apache.hc.core5.ssl.SSLContexts;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Plain JSON over HTTP, so that one path serves Elasticsearch and OpenSearch. */
@Component
public class SearchCluster implements AutoCloseable {
  static final Duration QUICK = Duration.ofSeconds(8);
  private static final Duration USUAL = Duration.ofSeconds(60);
  private static final Duration BULK = Duration.ofSeconds(30);
  private static final ContentType JSON = ContentType.create("application/json");
  private static final ContentType NDJSON = ContentType.create("application/x-ndjson");

  private final ConfigFile config;
  private final Rest5Client client;
  private final @Nullable AwsSigner signer;

  public SearchCluster(ConfigFile config) {
    this.config = config;
    ElasticsearchSettings settings = config.settings().elasticsearch();
    Rest5ClientBuilder builder =
        Rest5Client.builder(settings.url().stream().map(HttpHost::create).toArray(HttpHost[]::new))
            .setDefaultHeaders(authorization(settings))
            .setConnectionConfigCallback(
                connection -> connection.setConnectTimeout(Timeout.ofSeconds(3)))
            .setConnectionManagerCallback(pool -> pool.setMaxConnPerRoute(64).setMaxConnTotal(256))
            .setHttpClientConfigCallback(
                http ->
                    http.disableAutomaticRetries()
                        .disableContentCompression()
                        .addExecInterceptorFirst("timeouts", new RequestTimeouts())

                        // A connection that sat out an outage may be dead, and would cost a whole
                        // timeout.
                        .evictIdleConnections(TimeValue.ofSeconds(5))
                        .setIOReactorConfig(
                            IOReactorConfig.custom()
                                .setIoThreadCount(2)
                                .setTcpNoDelay(true)
                                .build()));
    String prefix = settings.url().get(0).getRawPath();
    if (prefix.length() > 1) {
      builder.setPathPrefix(prefix);
    }
    if (settings.caCertificate() != null) {
      try {
        var authority =
            TrustedAuthority.load(config, "elasticsearch.ca-certificate", settings.caCertificate());
        builder.setSSLContext(SSLContexts.custom().loadTrustMaterial(authority, null).build());
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException(e);
      }
    }
    signer =
        settings.awsRegion() == null
            ? null
            : new AwsSigner(settings.url().get(0), settings.awsRegion());
    client = builder.build();
  }

  private static Header[] authorization(ElasticsearchSettings settings) {
    if (settings.apiKey() != null) {
      return new Header[] {new BasicHeader("Authorization", "ApiKey " + settings.apiKey().value())};
    }
    if (settings.password() != null) {
      byte[] pair = (settings.user() + ":" + settings.password().value()).getBytes(UTF_8);
      return new Header[] {
        new BasicHeader("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair))
      };
    }
    return new Header[0];
  }

  /** Escapes an id or other user text for a path or a query string. */
  static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /**
   * @param path with its query string; user text in it must be {@link #escape}d
   */
  JsonNode call(String method, String path, @Nullable JsonNode body) {
    return call(method, path, body, USUAL);
  }

  JsonNode call(String method, String path, @Nullable JsonNode body, Duration timeout) {
    HttpEntity entity =
        body == null ? null : new ByteArrayEntity(Json.MAPPER.writeValueAsBytes(body), JSON);
    return send(method, path, entity, timeout, Json.MAPPER::readTree);
  }

  /** As {@link #call}, but empty for 404. */
  Optional<JsonNode> find(String method, String path, Duration timeout) {
    try {
      return Optional.of(call(method, path, null, timeout));
    } catch (SearchException e) {
      if (e.status() == 404) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /**
   * Only each item's status and error come back. The timeout keeps a shard that is down from
   * holding the request.
   */
  public List<BulkReply.Item> bulk(String index, List<? extends BulkAction> actions) {
    var body = new BulkBody(actions);
    return send(
        "POST",
        "/" + index + "/_bulk?timeout=5s&filter_path=items.*.status,items.*.error",
        new ByteArrayEntity(body.bytes(), 0, body.size(), NDJSON),
        BULK,
        BulkReply::items);
  }

  /**
   * Hands every hit of a search to {@code pages}, a page of the search's {@code size} at a time.
   */
  void scroll(String index, ObjectNode search, Consumer<JsonNode> pages) {
    ObjectNode sorted = search.deepCopy();
    sorted.putArray("sort").add("_doc");
    JsonNode page =
        call("POST", "/" + index + "/_search?scroll=5m&allow_partial_search_results=false", sorted);
    ObjectNode cursor = Json.object().put("scroll_id", page.path("_scroll_id").asString());
    long outstanding = page.path("hits").path("total").path("value").asLong(0);
    try {
      while (true) {
        if (page.path("_shards").path("failed").asInt(0) > 0) {
          throw new SearchException(
              503, page.path("_shards").path("failures").path(0).path("reason"));
        }
        JsonNode hits = page.path("hits").path("hits");
        if (hits.isEmpty()) {
          // A page is lost without any error when its request is tried again on another node.
          if (outstanding > 0) {
            throw new Failures.Explained(
                "Elasticsearch: a scroll over %s ended %d hits early"
                    .formatted(index, outstanding));
          }
          return;
        }
        outstanding -= hits.size();
        pages.accept(hits);
        page = call("POST", "/_search/scroll", cursor.deepCopy().put("scroll", "5m"));
        cursor.put("scroll_id", page.path("_scroll_id").asString());
      }
    } finally {
      // Not awaited: a cursor that stays behind expires by itself.
      var unused =
          CompletableFuture.runAsync(() -> call("DELETE", "/_search/scroll", cursor, QUICK));
    }
  }

  /**
   * Asks the cluster something that needs no privilege.
   *
   * @throws BadInputException if it answers but waiting would not help
   */
  public void checkAccess() {
    try {
      call("GET", "/searchsync-none-*/_alias", null, QUICK);
    } catch (SearchException e) {
      boolean apiKey = config.settings().elasticsearch().apiKey() != null;
      if (e.type().equals(AwsRefusal.LOGIN)) {
        throw new BadInputException(
            "%s: %s.".formatted(config.place("elasticsearch.aws-region"), e.getMessage()));
      }
      if (e.status() == 401) {
        throw new BadInputException(
            "%s: Elasticsearch refused the login (HTTP 401). Set a valid user and password, or api-key."
                .formatted(
                    config.place(apiKey ? "elasticsearch.api-key" : "elasticsearch.password")));
      }
      if (Failures.causedBy(e, GeneralSecurityException.class)
          || Failures.causedBy(e, SSLPeerUnverifiedException.class)) {
        throw new BadInputException(
            "%s: the cluster's certificate is not trusted: %s. Name the authority that signed it, and a host that it lists."
                .formatted(config.place("elasticsearch.ca-certificate"), Failures.rootMessage(e)));
      }
      if (e.status() != 403 && e.status() != 404) {
        throw e;
      }
    }
  }

  private <T> T send(
      String method,
      String path,
      @Nullable HttpEntity entity,
      Duration timeout,
      Function<byte[], T> reader) {
    var request = new Request(method, path);
    request.setEntity(entity);
    RequestOptions.Builder options = RequestTimeouts.options(timeout);
    if (signer != null) {
      signer
          .headers(method, path, entity)
          .forEach((name, values) -> options.addHeader(name, values.get(0)));
    }
    request.setOptions(options);
    try {
      Response response;
      try {
        response = client.performRequest(request);
      } catch (ResponseException e) {
        response = e.getResponse();
      }
      return read(response, reader);
    } catch (IOException | RuntimeException e) {
      if (e instanceof SearchException refusal) {
        throw refusal;
      }
      throw new SearchException(
          "no answer from "
              + config.settings().elasticsearch().url()
              + (e instanceof SocketTimeoutException
                  ? " in " + timeout.toSeconds() + " s"
                  : ": " + Failures.rootMessage(e)),
          e);
    }
  }

  private static <T> T read(Response response, Function<byte[], T> reader) throws IOException {
    byte[] body =
        response.getEntity() == null ? new byte[0] : EntityUtils.toByteArray(response.getEntity());
    try {
      if (response.getStatusCode() >= 300) {
        throw new SearchException(
            response.getStatusCode(),
            AwsRefusal.errorIn(response.getStatusCode(), Json.MAPPER.readTree(body)));
      }
      return reader.apply(body);
    } catch (JacksonException e) {
      // A proxy's error page, or something that is no search server.
      throw new SearchException(
          response.getStatusCode(),
          Json.object().put("type", "not_json").put("reason", "the answer is not JSON"));
    }
  }

  @Override
  public void close() throws IOException {
    // Rest5Client's own close waits for unanswered requests, and then logs a stack trace for them.
    ((CloseableHttpAsyncClient) client.getHttpClient()).initiateShutdown();
  }
}
