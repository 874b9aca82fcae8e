package io.searchsync.search;

import io.searchsync.base.Failures;
import io.searchsync.base.Json;
import io.searchsync.schema.model.Mappings;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An index that has just been created, and that the user's templates may have put in their aliases.
 * Without a cluster privilege there is no way to know that beforehand, or to prevent it.
 */
public final class NewIndex {
  private static final Pattern SECOND_WRITE_INDEX =
      Pattern.compile("alias \\[(.+?)] has more than one write index");

  /** OpenSearch's, under {@code awareness.balance}. */
  private static final Pattern COPY_IN_EACH_ZONE =
      Pattern.compile("multiple of total awareness attributes \\[(\\d{1,3})]");

  private final SearchCluster cluster;
  private final String name;
  private final String ownAlias;
  private final ObjectNode requestedAliases = Json.object();
  private final boolean started;

  /**
   * @param ownAlias a hidden one, which the index keeps
   */
  public NewIndex(
      SearchCluster cluster, String name, String ownAlias, JsonNode settings, JsonNode mappings) {
    this.cluster = cluster;
    this.name = name;
    this.ownAlias = ownAlias;
    requestedAliases.set(ownAlias, hiddenAlias());
    started =
        create(
            Json.object()
                .set("settings", settings.deepCopy())
                .set("mappings", mappings)
                .set("aliases", requestedAliases));
  }

  /** With the second flag, no copy that is restored under another name can share the alias. */
  static ObjectNode hiddenAlias() {
    return Json.object().put("is_hidden", true).put("is_write_index", true);
  }

  private boolean create(ObjectNode request) {
    while (true) {
      try {
        return cluster.call("PUT", "/" + name, request).path("shards_acknowledged").asBoolean(true);
      } catch (SearchException e) {
        if (!adapt(request, Failures.describe(e))) {
          throw e;
        }
      }
    }
  }

  /** Whether the request could be changed to meet the cluster's objection. */
  private boolean adapt(ObjectNode request, String objection) {
    Matcher taken = SECOND_WRITE_INDEX.matcher(objection);
    if (taken.find() && !requestedAliases.has(taken.group(1))) {
      // An alias in the request replaces the template's.
      requestedAliases.putObject(taken.group(1)).put("is_write_index", false);
      return true;
    }
    if (lacksFlattened(objection)) {
      ObjectNode mappings = request.withObjectProperty("mappings");
      return !mappings.equals(
          request.set("mappings", Mappings.forOpenSearch(mappings)).get("mappings"));
    }
    Matcher zones = COPY_IN_EACH_ZONE.matcher(objection);
    ObjectNode settings = request.withObjectProperty("settings");
    if (zones.find() && !settings.has(PhysicalIndices.REPLICAS)) {
      settings.put(PhysicalIndices.REPLICAS, Integer.parseInt(zones.group(1)) - 1);
      return true;
    }
    return false;
  }

  static boolean lacksFlattened(String objection) {
    return objection.contains("No handler for type [flattened]");
  }

  /** Whether nodes took its primary shards in time. */
  public boolean started() {
    return started;
  }

  /**
   * Takes the index out of its templates' aliases.
   *
   * @return those that it got just as a template has them
   * @throws AliasActions.Forbidden if the account may not
   */
  public ObjectNode leaveAliases() {
    ObjectNode aliases =
        cluster
            .call("GET", "/" + name + "?filter_path=*.aliases", null)
            .path(name)
            .withObjectProperty("aliases")
            .without(ownAlias);
    var actions = new AliasActions();
    aliases.propertyNames().forEach(alias -> actions.remove(name, alias));
    actions.send(cluster);
    return aliases.without(requestedAliases.propertyNames());
  }
}
