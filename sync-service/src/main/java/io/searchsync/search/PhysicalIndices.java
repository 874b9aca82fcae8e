package io.searchsync.search;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.base.Failures;
import io.searchsync.base.Json;
import io.searchsync.base.Pause;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.document.DocumentModel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The indices that hold generations. */
@Component
public class PhysicalIndices {
  /** A tombstone must outlive any older write that is still on its way. */
  private static final String GC_DELETES = "5m";

  static final String REPLICAS = "index.number_of_replicas";
  private static final String REFRESH = "index.refresh_interval";
  private static final String DURABILITY = "index.translog.durability";

  private static final Duration SEGMENT_COPYING = Duration.ofSeconds(30);

  private static final Logger log = LoggerFactory.getLogger(PhysicalIndices.class);

  private final SearchCluster cluster;

  /** By index, whose kind of replication is fixed when it is created. */
  private final Cache<String, Boolean> copiesSegments =
      Caffeine.newBuilder()
          .expireAfterWrite(Duration.ofMinutes(10))
          .executor(Runnable::run)
          .build();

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
   * Creates an index that no search meets but one that names it, with no replicas, refreshes or
   * syncs, as suits a load. What a node's crash loses meanwhile, the verification finds.
   *
   * <p>It begins as the index that will serve, which is the only way to learn what templates give
   * it without a cluster privilege, and is set apart while it is still empty.
   */
  public Created createForLoad(String name, DocumentModel model, String installation) {
    ObjectNode mappings = model.mappings();
    mappings
        .withObjectProperty("_meta")
        .putObject("searchsync")
        .put("format", 1)
        .put("installation", installation);
    ObjectNode settings = settings(model).without(loadSettings().propertyNames());
    var index = new NewIndex(cluster, name, PhysicalIndex.writeAlias(name), settings, mappings);
    try {
      ObjectNode aliases = index.leaveAliases();
      PhysicalIndex created = inspect(name).orElseThrow();
      ObjectNode meanwhile = loadSettings().put(PhysicalIndex.HIDDEN, true);
      setApart(name);
      ObjectNode overridden = created.settings().deepCopy().retain(meanwhile.propertyNames());
      return new Created(name, created.uuid(), new Inherited(overridden, aliases));
    } catch (RuntimeException e) {
      drop(name);
      throw e;
    }
  }

  /**
   * Hides an index, and gives it those of the load's settings that the cluster allows. Zone
   * awareness can forbid having no replicas, and a remote store the other two.
   */
  public void setApart(String name) {
    if (!tryToChange(name, loadSettings().put(PhysicalIndex.HIDDEN, true))) {
      setHidden(name, true);
      loadSettings()
          .properties()
          .forEach(one -> tryToChange(name, Json.object().set(one.getKey(), one.getValue())));
    }
  }

  private boolean tryToChange(String name, ObjectNode flat) {
    try {
      changeSettings(name, flat);
      return true;
    } catch (SearchException e) {
      if (e.status() != 400) {
        throw e;
      }
      log.debug("Index {} goes without {}", name, flat, e);
      return false;
    }
  }

  /** A new generation's index. */
  public record Created(String name, String uuid, Inherited inherited) {}

  private static ObjectNode loadSettings() {
    return Json.object().put(REPLICAS, "0").put(REFRESH, "-1").put(DURABILITY, "async");
  }

  /**
   * Whether the index shows what {@link #setApart} did. Having no replicas is too usual to tell.
   */
  public static boolean setUpForLoad(PhysicalIndex index) {
    return Stream.of(REFRESH, DURABILITY)
        .anyMatch(key -> loadSettings().get(key).equals(index.settings().get(key)));
  }

  /** Puts back what {@link #createForLoad} changed. Null brings back the cluster's default. */
  public void restoreAfterLoad(String name, Definition definition, Inherited inherited) {
    ObjectNode wanted = outsideLoads(definition, inherited);
    ObjectNode restored = Json.object();
    // A cluster that forbids a value can refuse its default too, so what was never set stays so.
    JsonNode present =
        inspect(name).map(PhysicalIndex::settings).orElseGet(PhysicalIndices::loadSettings);
    loadSettings().propertyNames().stream()
        .filter(key -> wanted.has(key) || present.has(key))
        .forEach(key -> restored.set(key, wanted.get(key)));
    changeSettings(name, restored);
    everyShard(name, "_flush"); // So that what is verified next is on disk.
  }

  /** Whether the user wants the index hidden even while it serves. */
  public static boolean staysHidden(Definition definition, Inherited inherited) {
    return outsideLoads(definition, inherited).path(PhysicalIndex.HIDDEN).asBoolean(false);
  }

  private static ObjectNode outsideLoads(Definition definition, Inherited inherited) {
    return inherited.settings().deepCopy().setAll(settings(definition));
  }

  public void setHidden(String name, boolean hidden) {
    changeSettings(name, Json.object().put(PhysicalIndex.HIDDEN, hidden));
  }

  public void addWriteAlias(String name) {
    new AliasActions()
        .add(name, PhysicalIndex.writeAlias(name), NewIndex.hiddenAlias())
        .send(cluster);
  }

  public void changeSettings(String name, ObjectNode flat) {
    cluster.call("PUT", "/" + name + "/_settings", flat);
  }

  /** Empty if there is no such index. */
  public Optional<PhysicalIndex> inspect(String name) {
    return behind(name).stream().filter(index -> index.name().equals(name)).findFirst();
  }

  /**
   * The indices that answer to a name. Unlike _alias, this call also shows the aliases that the
   * account has no privilege on.
   */
  public List<PhysicalIndex> behind(String name) {
    String path = "/" + name + "?flat_settings=true&filter_path=" + PhysicalIndex.PARTS;
    return cluster.find("GET", path, SearchCluster.QUICK).stream()
        .flatMap(JsonNode::propertyStream)
        .map(found -> PhysicalIndex.of(found.getKey(), found.getValue()))
        .toList();
  }

  /**
   * As {@link #behind}, without a trial's index, to which a template can give the name for a
   * moment.
   */
  public List<PhysicalIndex> searchedBy(String name) {
    return behind(name).stream().filter(holder -> !holder.scratch()).toList();
  }

  /** As the cluster has them, which is not word for word as they were sent. */
  public JsonNode mappings(String name) {
    return cluster.call("GET", "/" + name + "/_mapping", null).path(name).path("mappings");
  }

  /** Returns once every copy of every shard shows what was written before the call. */
  public void refresh(String name) {
    everyShard(name, "_refresh");
    if (copiesSegments.get(name, this::replicatesBySegment)) {
      awaitReplicas(name);
    }
  }

  private boolean replicatesBySegment(String name) {
    return inspect(name)
        .map(index -> index.settings().path("index.replication.type").asString(""))
        .filter("SEGMENT"::equalsIgnoreCase)
        .isPresent();
  }

  private void awaitReplicas(String name) {
    SegmentCopies refreshed = segments(name);
    long deadline = System.nanoTime() + SEGMENT_COPYING.toNanos();
    for (SegmentCopies now = refreshed; !now.reached(refreshed); now = segments(name)) {
      if (System.nanoTime() - deadline > 0) {
        throw new Failures.Explained(
            "Elasticsearch: replicas of %s have not copied their primaries' segments in %d s. See GET /_cat/segment_replication."
                .formatted(name, SEGMENT_COPYING.toSeconds()));
      }
      Pause.millis(100);
    }
  }

  private SegmentCopies segments(String name) {
    return new SegmentCopies(
        complete(cluster.call("GET", "/" + name + "/_segments", null))
            .path("indices")
            .path(name)
            .path("shards"));
  }

  private void everyShard(String name, String action) {
    var unused = complete(cluster.call("POST", "/" + name + "/" + action, null));
  }

  private static JsonNode complete(JsonNode answer) {
    JsonNode shards = answer.path("_shards");
    if (shards.path("failed").asInt(0) > 0) {
      throw new SearchException(503, shards.path("failures").path(0).path("reason"));
    }
    return answer;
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

  /** The indices whose names start so, and that no alias leads a search to. */
  public List<String> withoutAliases(String prefix) {
    return cluster
        .call("GET", "/" + prefix + "*/_alias?expand_wildcards=all", null)
        .propertyStream()
        .filter(
            found ->
                found.getValue().path("aliases").propertyNames().stream()
                    .allMatch(PhysicalIndex.writeAlias(found.getKey())::equals))
        .map(Map.Entry::getKey)
        .toList();
  }
}
