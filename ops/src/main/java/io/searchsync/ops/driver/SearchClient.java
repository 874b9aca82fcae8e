package io.searchsync.ops.driver;

import io.searchsync.ops.servers.SearchServer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import tools.jackson.databind.JsonNode;

/** Looks at the search server directly, never through the service. */
public final class SearchClient extends RestClient {
  private static final int PAGE = 5000;

  public SearchClient(SearchServer server) {
    super(server.http(), server::request, () -> "");
  }

  /** Passes the id and source of every document, after a refresh. */
  public void forEachDocument(String index, BiConsumer<String, JsonNode> action) {
    refresh(index);
    String filter = "filter_path=_scroll_id,hits.hits._id,hits.hits._source";
    JsonNode page =
        get("/%s/_search?scroll=5m&sort=_doc&size=%d&%s".formatted(index, PAGE, filter));
    while (!page.at("/hits/hits").isEmpty()) {
      page.at("/hits/hits")
          .forEach(hit -> action.accept(hit.path("_id").asString(), hit.path("_source")));
      page = post("/_search/scroll?scroll=5m&" + filter, scrollOf(page));
    }
    call("DELETE", "/_search/scroll", scrollOf(page));
  }

  private static String scrollOf(JsonNode page) {
    return JSON.createObjectNode().put("scroll_id", page.path("_scroll_id").asString()).toString();
  }

  /** Every document by id. Two copies of one id, as wrong routing leaves, are a failure. */
  public Map<String, JsonNode> sources(String index) {
    var sources = new LinkedHashMap<String, JsonNode>();
    forEachDocument(
        index,
        (id, source) -> {
          if (sources.put(id, source) != null) {
            throw failure(index + " holds two documents with the id " + id);
          }
        });
    return sources;
  }

  /** Every id, sorted as text. */
  public List<String> ids(String index) {
    return sources(index).keySet().stream().sorted().toList();
  }

  public long count(String index) {
    refresh(index);
    return get("/" + index + "/_count").path("count").asLong();
  }

  /** The source by a realtime get, which needs no refresh. */
  public Optional<JsonNode> document(String index, String id) {
    String path = "/" + index + "/_doc/" + encode(id);
    Reply reply = call("GET", path, null);
    return reply.status() == 404
        ? Optional.empty()
        : Optional.of(succeeded(path, reply).json().path("_source"));
  }

  public boolean exists(String index) {
    return call("HEAD", "/" + index, null).status() == 200;
  }

  public void refresh(String index) {
    post("/" + index + "/_refresh");
  }

  /** The physical indices that an alias or a pattern stands for. */
  public List<String> indicesBehind(String alias) {
    return List.copyOf(get("/" + alias + "/_alias?ignore_unavailable=true").propertyNames());
  }

  /** Sends NDJSON to an index's _bulk. Every item must succeed. */
  public void bulk(String index, byte[] actions) {
    String path = "/" + index + "/_bulk?filter_path=errors,items.*.error";
    Reply reply = succeeded(path, call("POST", path, "application/x-ndjson", actions));
    if (reply.json().path("errors").asBoolean()) {
      throw failure("A bulk item failed: %.2000s".formatted(reply.body()));
    }
  }

  /** Deletes every generation of an alias, or the index of that name. */
  public void deleteIndices(String alias) {
    for (String index : indicesBehind(alias + "," + alias + "-*")) {
      delete("/" + index + "?ignore_unavailable=true");
    }
  }
}
