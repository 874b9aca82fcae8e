package io.searchsync.search;

import io.searchsync.base.Json;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Whether this account could make use of a name for an index. */
public record IndexName(SearchCluster cluster, String name) {
  /** Whether an index that searchsync did not create answers to it. */
  public boolean isForeign() {
    return cluster.find("GET", "/" + name + "/_mapping", SearchCluster.QUICK).stream()
        .flatMap(JsonNode::valueStream)
        .anyMatch(index -> !index.path("mappings").path("_meta").has("searchsync"));
  }

  /** For an account that logs in. */
  public boolean lacksPrivileges() {
    JsonNode question =
        Json.of(
            Map.of(
                "index",
                List.of(
                    Map.of(
                        "names",
                        List.of(name, name + "-*"),
                        "privileges",
                        List.of("manage", "read", "write")))));
    try {
      return !cluster
          .call("POST", "/_security/user/_has_privileges", question)
          .path("has_all_requested")
          .asBoolean(true);
    } catch (SearchException notElasticsearchSecurity) {
      return false; // OpenSearch has no such call, nor has a cluster behind a proxy's login.
    }
  }
}
