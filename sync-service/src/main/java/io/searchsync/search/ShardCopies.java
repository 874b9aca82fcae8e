package io.searchsync.search;

import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * How far an index's shards are placed. The last two counts take primaries and replicas together.
 */
public record ShardCopies(int primaries, int wanted, int started, boolean recovering) {
  /**
   * Asks the index or alias, and not the cluster's health, which would need a cluster privilege.
   */
  public static ShardCopies of(SearchCluster cluster, String name) {
    int wanted =
        cluster
            .call("GET", "/" + name + "/_stats/docs?filter_path=_shards", null)
            .path("_shards")
            .path("total")
            .asInt(0);
    List<JsonNode> placed =
        cluster
            .call("GET", "/" + name + "/_recovery", null)
            .valueStream()
            .flatMap(index -> index.path("shards").valueStream())
            .toList();
    int primaries =
        (int) placed.stream().filter(copy -> copy.path("primary").asBoolean(false)).count();
    int started =
        (int)
            placed.stream().filter(copy -> copy.path("stage").asString("").equals("DONE")).count();
    return new ShardCopies(primaries, wanted, started, started < placed.size());
  }
}
