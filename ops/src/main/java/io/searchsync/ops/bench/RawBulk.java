package io.searchsync.ops.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.ops.driver.Daemons;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.Names;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** The limit: index actions built beforehand, 5,000 to a request, sent by two threads. */
final class RawBulk implements AutoCloseable {
  static final String NAME = "raw";

  private static final int ACTIONS = 5000;

  private final String index = Names.unique(NAME);
  private final SearchClient search;
  private final Catalogue catalogue;
  private final Shape shape;

  RawBulk(SearchClient search, Catalogue catalogue, Shape shape) {
    this.search = search;
    this.catalogue = catalogue;
    this.shape = shape;
  }

  String index() {
    return index;
  }

  /** Creates and fills the index, and returns the seconds that the requests took. */
  double load() {
    search.put("/" + index, shape.index());
    double seconds = write(IntStream.rangeClosed(1, catalogue.size()).toArray());
    search.put("/" + index + "/_settings", Shape.AFTER_LOAD);
    return seconds;
  }

  /** Writes the current document once for each id, and returns the seconds that it took. */
  double write(int[] ids) {
    String[] documents = new String[catalogue.size() + 1];
    catalogue.forEachDocument(shape, (json, id) -> documents[id] = json);
    var bodies = new Bodies();
    IntStream.of(ids).forEach(id -> bodies.add(String.valueOf(id), documents[id]));
    double seconds = send(search, index, bodies.all());
    // The bodies come from the query that other indices are checked against, so a count will do.
    if (search.count(index) != catalogue.size()) {
      throw new IllegalStateException("Raw _bulk left " + search.count(index) + " documents");
    }
    return seconds;
  }

  /** The seconds that it takes to load an index's documents, without searchsync's hidden fields. */
  static double copy(SearchClient search, String original) {
    var bodies = new Bodies();
    search.forEachDocument(original, (id, source) -> bodies.add(id, source.toString()));
    JsonNode properties = search.get("/" + original + "/_mapping").findValue("properties");
    String copy = Names.unique(NAME);
    search.put(
        "/" + copy,
        "{\"settings\": {\"number_of_replicas\": 0, \"refresh_interval\": -1}, \"mappings\": {\"properties\": "
            + properties
            + "}}");
    double seconds = send(search, copy, bodies.all());
    search.deleteIndices(copy);
    return seconds;
  }

  private static double send(SearchClient search, String index, Queue<byte[]> bodies) {
    Runnable sender =
        () -> {
          for (byte[] body = bodies.poll(); body != null; body = bodies.poll()) {
            search.bulk(index, body);
          }
        };
    return Stopwatch.time(
        () -> {
          var second = Daemons.run(sender);
          sender.run();
          Await.result(second);
        });
  }

  /** Request bodies, each full at 5,000 actions or about 5 MB. */
  private static final class Bodies {
    private final Queue<byte[]> full = new ConcurrentLinkedQueue<>();
    private final StringBuilder body = new StringBuilder();
    private int actions;

    void add(String id, String document) {
      body.append("{\"index\":{\"_id\":\"")
          .append(id)
          .append("\"}}\n")
          .append(document)
          .append('\n');
      if (++actions == ACTIONS || body.length() > 5_000_000) {
        close();
      }
    }

    Queue<byte[]> all() {
      close();
      return full;
    }

    private void close() {
      if (actions > 0) {
        full.add(body.toString().getBytes(UTF_8));
      }
      body.setLength(0);
      actions = 0;
    }
  }

  @Override
  public void close() {
    search.deleteIndices(index);
  }
}
