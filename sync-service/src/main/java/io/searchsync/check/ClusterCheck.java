package io.searchsync.check;

import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.ElasticsearchSettings;
import io.searchsync.base.Json;
import io.searchsync.schema.definition.Definition;
import io.searchsync.search.SearchCluster;
import io.searchsync.search.SearchException;
import io.searchsync.trial.Sample;
import io.searchsync.trial.Trial;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Asks the search cluster what it would make of a definition. Leaves nothing there. */
final class ClusterCheck implements AutoCloseable {
  private final ConfigFile config;
  private final SearchCluster cluster;

  ClusterCheck(ConfigFile config) {
    this.config = config;
    cluster = new SearchCluster(config);
    try {
      cluster.checkAccess();
    } catch (RuntimeException e) {
      close();
      throw e instanceof SearchException
          ? new BadInputException(
              "%s: %s. Check the address, http or https, and that the cluster runs."
                  .formatted(config.place("elasticsearch.url"), e.getMessage()))
          : e;
    }
  }

  /** Whether the index's name is free or ours, and may be used by this account. */
  List<String> nameProblems(Definition definition) {
    String name = definition.name();
    String place = definition.source().place();
    String noPrivilege = Trial.lacksPrivileges(definition);
    try {
      if (lacksPrivileges(name)) {
        return List.of(noPrivilege);
      }
      boolean foreign =
          cluster.find("GET", "/" + name + "/_mapping", SearchCluster.QUICK).stream()
              .flatMap(JsonNode::valueStream)
              .anyMatch(index -> !index.path("mappings").path("_meta").has("searchsync"));
      return foreign && !config.settings().reindex().takeOver().contains(name)
          ? List.of(
              "%s: the cluster has an index or alias named %s that searchsync did not create. Rename the file, or take the name over with reindex.take-over or searchsync apply --take-over."
                  .formatted(place, name))
          : List.of();
    } catch (SearchException e) {
      if (e.lacksIndexPrivilege()) {
        return List.of(noPrivilege);
      }
      throw e;
    }
  }

  private boolean lacksPrivileges(String name) {
    ElasticsearchSettings settings = config.settings().elasticsearch();
    if (settings.user() == null && settings.apiKey() == null) {
      return false;
    }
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

  /**
   * @param sample null if the definition does not fit its tables
   */
  Trial.Outcome trial(Definition definition, @Nullable Sample sample) {
    return sample == null ? Trial.ofUnbound(cluster, definition) : Trial.of(cluster, sample);
  }

  @Override
  public void close() {
    try {
      cluster.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
