package io.searchsync.search;

import io.searchsync.base.Json;
import io.searchsync.schema.key.DocumentId;
import io.searchsync.schema.key.PlacedId;
import io.searchsync.schema.key.Placement;
import io.searchsync.schema.model.HiddenFields;
import io.searchsync.schema.model.References;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The questions that the service asks about an index's documents. */
@Component
public class Searches {
  private static final String NEWEST_DOCUMENT =
      """
      {"size": 1, "_source": false, "version": true, "track_total_hits": false, "timeout": "3s",
       "query": {"exists": {"field": "%s"}}, "sort": [{"_seq_no": "desc"}]}"""
          .formatted(HiddenFields.SLOT);

  private final SearchCluster cluster;

  Searches(SearchCluster cluster) {
    this.cluster = cluster;
  }

  /** Hands over, a page at a time, every copy that carries one of a cascade's terms. */
  public void withReferences(
      String index, List<String> terms, int pageSize, Consumer<List<PlacedId>> pages) {
    ObjectNode search =
        Json.of(
            Map.of(
                "size",
                pageSize,
                "_source",
                false,
                "query",
                Map.of("terms", Map.of(References.FIELD, terms))));
    cluster.scroll(
        index,
        search,
        hits ->
            pages.accept(
                hits.valueStream()
                    .map(
                        hit ->
                            new PlacedId(
                                new DocumentId(hit.path("_id").asString()),
                                Placement.of(hit.path("_routing").asString(""))))
                    .toList()));
  }

  public long hits(String index, JsonNode query) {
    ObjectNode search =
        Json.object().put("size", 0).put("track_total_hits", true).set("query", query);
    return cluster
        .call("POST", "/" + index + "/_search?allow_partial_search_results=false", search)
        .at("/hits/total/value")
        .asLong();
  }

  public List<String> randomIds(String index, int most) {
    ObjectNode search =
        Json.object("{\"query\": {\"function_score\": {\"random_score\": {}}}}")
            .put("_source", false)
            .put("size", most);
    return cluster
        .call("POST", "/" + index + "/_search?filter_path=hits.hits._id", search)
        .findValuesAsString("_id");
  }

  /** How many documents have one of these ids. */
  public long countOf(String index, List<String> ids) {
    return cluster
        .call(
            "POST",
            "/" + index + "/_count",
            Json.of(Map.of("query", Map.of("ids", Map.of("values", ids)))))
        .path("count")
        .asLong();
  }

  /** The version of the last write by searchsync that searches can find, or 0. */
  public long newestVersion(String index) {
    return cluster
        .call("POST", "/" + index + "/_search", Json.object(NEWEST_DOCUMENT))
        .at("/hits/hits/0/_version")
        .asLong(0);
  }
}
