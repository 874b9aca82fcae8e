package io.searchsync.ops.driver;

import static io.searchsync.ops.process.Await.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.searchsync.ops.process.Loopback;
import io.searchsync.ops.servers.SearchServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Stands in front of the search server, to watch, hold and refuse requests. */
public final class SearchProxy implements AutoCloseable {
  /** What a request is answered with. */
  public record Answer(int status, String body) {}

  /** Stands for the access control of a hosted cluster. */
  public interface Gate {
    /** Empty lets the request through. */
    Optional<Answer> refusal(HttpExchange request, byte[] body);
  }

  private final SearchClient server;
  private final HttpServer http;
  private final Queue<HeldBulk> holds = new ConcurrentLinkedQueue<>();
  private final Queue<String> requests = new ConcurrentLinkedQueue<>();
  private final AtomicLong itemsSeen = new AtomicLong();
  private final AtomicLong refusals = new AtomicLong();
  private volatile Gate gate = (request, body) -> Optional.empty();
  private volatile String prefix = "";
  private volatile int statusForAll;
  private volatile int statusForBulks;
  private volatile @Nullable String replyToBulks;
  private volatile int rejectEvery;

  public SearchProxy(SearchServer target) {
    server = new SearchClient(target);
    // Otherwise each reply's body waits 40 ms behind its headers.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    http = unchecked(() -> HttpServer.create(Loopback.address(0), 0));
    http.setExecutor(Daemons.POOL);
    http.createContext("/", this::handle);
    http.start();
  }

  public int port() {
    return http.getAddress().getPort();
  }

  public String url() {
    return "http://" + Loopback.HOST + ":" + port() + prefix;
  }

  /** Serves only below a path such as /es, which {@link #url} then includes. */
  public SearchProxy pathPrefix(String path) {
    prefix = path;
    return this;
  }

  public SearchProxy guardedBy(Gate guard) {
    gate = guard;
    return this;
  }

  public HeldBulk holdNextBulk() {
    return holdNextBulk(body -> true);
  }

  /** Holds the next bulk request that matches. The test sees its path, a newline, and its body. */
  public HeldBulk holdNextBulk(Predicate<String> wanted) {
    return holdNext(request -> isBulk(request) && wanted.test(request));
  }

  /** As {@link #holdNextBulk}, for the write of a single document. */
  public HeldBulk holdNextDocument(Predicate<String> wanted) {
    return holdNext(
        request ->
            request.lines().findFirst().orElse("").contains("/_doc") && wanted.test(request));
  }

  /** As {@link #holdNextBulk}, for a request of any kind. */
  public HeldBulk holdNext(Predicate<String> wanted) {
    var held = new HeldBulk(wanted);
    holds.add(held);
    return held;
  }

  private static boolean isBulk(String request) {
    return request.lines().findFirst().orElse("").contains("/_bulk");
  }

  /** Answers every request with this status instead of passing it on. */
  public void answerAll(int status) {
    statusForAll = status;
  }

  public void answerBulks(int status) {
    statusForBulks = status;
  }

  /** Answers every bulk request with 200 and this body, instead of passing it on. */
  public void answerBulks(String json) {
    replyToBulks = json;
  }

  /** Answers every nth bulk item with 429, and keeps it from the server. */
  public void rejectItems(int everyNth) {
    rejectEvery = everyNth;
  }

  /** Ends all refusing. */
  public void restore() {
    statusForAll = 0;
    statusForBulks = 0;
    replyToBulks = null;
    rejectEvery = 0;
  }

  /** The items of all bulk requests that were not refused whole. */
  public long bulkItems() {
    return itemsSeen.get();
  }

  /** How many requests and items it has refused. */
  public long refusals() {
    return refusals.get();
  }

  /** The method and path of each request so far. */
  public List<String> requests() {
    return List.copyOf(requests);
  }

  @Override
  public void close() {
    http.stop(0);
    holds.forEach(HeldBulk::release);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String method = exchange.getRequestMethod();
      requests.add(method + " " + exchange.getRequestURI().getRawPath());
      byte[] sent = exchange.getRequestBody().readAllBytes();
      Answer answer =
          gate.refusal(exchange, sent)
              .orElseGet(() -> answer(method, exchange.getRequestURI().toString(), sent));
      byte[] body = answer.body.getBytes(UTF_8);
      exchange.getResponseHeaders().add("Content-Type", "application/json");
      exchange.sendResponseHeaders(answer.status, body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Answer answer(String method, String uri, byte[] body) {
    if (!uri.startsWith(prefix + "/")) {
      return refuse(404);
    }
    String path = uri.substring(prefix.length());
    boolean bulk = isBulk(path);
    int status = Math.max(statusForAll, bulk ? statusForBulks : 0);
    if (status != 0) {
      return refuse(status);
    }
    String reply = replyToBulks;
    if (bulk && reply != null) {
      return new Answer(200, reply);
    }
    String text = new String(body, UTF_8);
    Optional<HeldBulk> held =
        holds.stream().filter(hold -> hold.claim(path + "\n" + text)).findFirst();
    held.ifPresent(HeldBulk::awaitRelease);
    try {
      return bulk ? forwardBulk(method, path, text) : forward(method, path, body);
    } finally {
      held.ifPresent(HeldBulk::answered);
    }
  }

  private Answer forwardBulk(String method, String path, String body) {
    int every = rejectEvery;
    var bulk =
        new BulkRequest(
            body, () -> itemsSeen.incrementAndGet() % Math.max(every, 1) == 0 && every > 0);
    if (bulk.rejected() == 0) {
      return forward(method, path, body.getBytes(UTF_8));
    }
    refusals.addAndGet(bulk.rejected());
    Answer real = new Answer(200, "{}");
    if (bulk.rejected() < bulk.size()) {
      // A filter could drop the results that keep the items in their places.
      String unfiltered = path.replaceAll("filter_path=[^&]*&?", "");
      real = forward(method, unfiltered, bulk.accepted().getBytes(UTF_8));
    }
    return real.status == 200
        ? new Answer(200, bulk.replyWith(RestClient.JSON.readTree(real.body).path("items")))
        : real;
  }

  private Answer forward(String method, String path, byte[] body) {
    try {
      Reply reply = server.call(method, path, "application/json", body.length == 0 ? null : body);
      return new Answer(reply.status(), reply.body());
    } catch (UncheckedIOException down) {
      return new Answer(502, "Bad Gateway");
    }
  }

  private Answer refuse(int status) {
    refusals.incrementAndGet();
    String error = "{\"error\":{\"type\":\"proxy_refusal\",\"reason\":\"refused\"},\"status\":%d}";
    return new Answer(status, error.formatted(status));
  }
}
