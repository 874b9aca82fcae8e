package io.searchsync.ops.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.searchsync.ops.driver.Daemons;
import io.searchsync.ops.driver.SearchClient;
import io.searchsync.ops.process.Await;
import io.searchsync.ops.servers.Names;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;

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
    Queue<byte[]> bodies = bodies(ids);
    Runnable sender =
        () -> {
          for (byte[] body = bodies.poll(); body != null; body = bodies.poll()) {
            search.bulk(index, body);
          }
        };
    double seconds =
        Stopwatch.time(
            () -> {
              var second = Daemons.run(sender);
              sender.run();
              Await.result(second);
            });
    // The bodies come from the query that other indices are checked against, so a count will do.
    if (search.count(index) != catalogue.size()) {
      throw new IllegalStateException("Raw _bulk left " + search.count(index) + " documents");
    }
    return seconds;
  }

  private Queue<byte[]> bodies(int[] ids) {
    String[] documents = new String[catalogue.size() + 1];
    catalogue.forEachDocument(shape, (json, id) -> documents[id] = json);
    var bodies = new ConcurrentLinkedQueue<byte[]>();
    for (int first = 0; first < ids.length; first += ACTIONS) {
      var body = new StringBuilder();
      for (int i = first; i < Math.min(first + ACTIONS, ids.length); i++) {
        body.append("{\"index\":{\"_id\":\"").append(ids[i]).append("\"}}\n");
        body.append(documents[ids[i]]).append('\n');
      }
      bodies.add(body.toString().getBytes(UTF_8));
    }
    return bodies;
  }

  @Override
  public void close() {
    search.deleteIndices(index);
  }
}
