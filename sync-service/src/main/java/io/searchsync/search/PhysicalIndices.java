package io.searchsync.search;

import io.searchsync.runtime.Json;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.document.DocumentModel;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The indices that hold generations. */
@Component
public class PhysicalIndices {
  /** A tombstone must outlive any older write that is still on its way. */
  private static final String GC_DELETES = "5m";

  private static final String REPLICAS = "index.number_of_replicas";
  private static final String REFRESH = "index.refresh_interval";
  private static final String DURABILITY = "index.translog.durability";

  private final SearchCluster cluster;

  public PhysicalIndices(SearchCluster cluster) {
    this.cluster = cluster;
  }

  /** The index's settings under flat keys that start with {@code index.}. */
  private static ObjectNode settings(DocumentModel model) {
    return settings(model, model.definition());
  }

  /** As they would be under another definition of the same shape. */
  public static ObjectNode settings(DocumentModel model, Definition definition) {
    ObjectNode flat = Json.object().put("index.gc_deletes", GC_DELETES);
    flatten("", model.requiredSettings(), flat);
    flatten("", definition.settings(), flat);
    return flat;
  }

  /** The definition's own settings, under the same keys. */
  public static ObjectNode settings(Definition definition) {
    ObjectNode flat = Json.object();
    flatten("", definition.settings(), flat);
    return flat;
  }

  private static void flatten(String key, JsonNode value, ObjectNode flat) {
    if (value.isObject()) {
      value
          .properties()
          .forEach(
              entry ->
                  flatten(
                      key.isEmpty() ? entry.getKey() : key + "." + entry.getKey(),
                      entry.getValue(),
                      flat));
    } else {
      flat.set(key.startsWith("index.") ? key : "index." + key, value);
    }
  }

  /**
   * Creates the index with no replicas, refreshes or syncs, as suits a load. What a node's crash
   * loses meanwhile, the verification finds.
   */
  public void createForLoad(String name, DocumentModel model, String installation) {
    ObjectNode body = Json.object();
    body.set(
        "settings", settings(model).put(REPLICAS, 0).put(REFRESH, "-1").put(DURABILITY, "async"));
    ObjectNode mappings = model.mappings();
    mappings
        .withObjectProperty("_meta")
        .putObject("searchsync")
        .put("format", 1)
        .put("installation", installation);
    body.set("mappings", mappings);
    cluster.call("PUT", "/" + name, body);
  }

  /** Puts back what {@link #createForLoad} changed. Null brings back the cluster's default. */
  public void restoreAfterLoad(String name, DocumentModel model) {
    ObjectNode wanted = settings(model);
    ObjectNode restored = Json.object();
    List.of(REPLICAS, REFRESH, DURABILITY).forEach(key -> restored.set(key, wanted.get(key)));
    changeSettings(name, restored);
    everyShard(name, "_flush"); // So that what is verified next is on disk.
  }

  public void changeSettings(String name, ObjectNode flat) {
    cluster.call("PUT", "/" + name + "/_settings", flat);
  }

  /** Empty if there is no such index. */
  public Optional<String> uuid(String name) {
    return cluster
        .find("GET", "/" + name + "/_settings/index.uuid", SearchCluster.QUICK)
        .map(found -> found.path(name).path("settings").path("index").path("uuid").asString(""));
  }

  /** Of the three counts, the last two take primaries and replicas together. */
  public record Copies(int primaries, int wanted, int started, boolean recovering) {}

  /**
   * Asks the index or alias, and not the cluster's health, which would need a cluster privilege.
   */
  public Copies copies(String name) {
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
    return new Copies(primaries, wanted, started, started < placed.size());
  }

  public void refresh(String name) {
    everyShard(name, "_refresh");
  }

  private void everyShard(String name, String action) {
    JsonNode shards = cluster.call("POST", "/" + name + "/" + action, null).path("_shards");
    if (shards.path("failed").asInt(0) > 0) {
      throw new SearchException(503, shards.path("failures").path(0).path("reason"));
    }
  }

  public long count(String name) {
    return cluster
        .call("GET", "/" + name + "/_count", null, SearchCluster.QUICK)
        .path("count")
        .asLong();
  }

  public void drop(String name) {
    cluster.find("DELETE", "/" + name, Duration.ofMinutes(1));
  }
}
