package io.searchsync.search;

import io.searchsync.base.Chore;
import io.searchsync.base.Pause;
import io.searchsync.config.BadInputException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Drops the scratch index of a trial that was killed. Each index has one name for it, so leftovers
 * cannot pile up. A trial takes about a second, so one that is still there much later has no owner,
 * and no clock need agree with the cluster's to tell that.
 */
@Component
public class Leftovers implements Chore {
  /** With a second hyphen, the name would fall to Elasticsearch's own logs-*-* and metrics-*-*. */
  public static final String SUFFIX = "-searchsync_trial";

  private static final Logger log = LoggerFactory.getLogger(Leftovers.class);
  private static final Duration LONGEST_TURN = Duration.ofSeconds(10);

  private final SearchCluster cluster;

  /** The scratch indices of the last round, by their UUIDs. */
  private Map<String, String> seen = Map.of();

  public Leftovers(SearchCluster cluster) {
    this.cluster = cluster;
  }

  /** The mappings, with the mark that allows their index to be dropped. */
  public static ObjectNode marked(ObjectNode mappings) {
    ObjectNode copy = mappings.deepCopy();
    copy.withObjectProperty("_meta").putObject("searchsync").put("scratch", true);
    return copy;
  }

  /** For a trial that finds the name taken, be it by a live trial or a dead one. */
  public static void awaitGone(SearchCluster cluster, String name) {
    Optional<String> holder = holder(cluster, name);
    long deadline = System.nanoTime() + LONGEST_TURN.toNanos();
    while (holder.isPresent() && holder(cluster, name).equals(holder)) {
      if (System.nanoTime() - deadline > 0) {
        cluster.find("DELETE", "/" + name, SearchCluster.QUICK);
      }
      Pause.millis(100);
    }
  }

  private static Optional<String> holder(SearchCluster cluster, String name) {
    Optional<JsonNode> found = describe(cluster, name).map(all -> all.path(name));
    if (found.isPresent() && !isMarked(found.get())) {
      throw new BadInputException(
          "Elasticsearch: %s is an index that searchsync did not create, and it needs that name to try definitions. Rename that index, or this one."
              .formatted(name));
    }
    return found.map(Leftovers::uuid);
  }

  @Override
  public String activity() {
    return "dropping scratch indices";
  }

  @Override
  public Duration rest() {
    return LONGEST_TURN.multipliedBy(2);
  }

  @Override
  public void run() {
    var present = new HashMap<String, String>();
    try {
      describe(cluster, "*" + SUFFIX).stream()
          .flatMap(JsonNode::propertyStream)
          .filter(index -> isMarked(index.getValue()))
          .forEach(index -> present.put(uuid(index.getValue()), index.getKey()));
      present.forEach(
          (uuid, name) -> {
            if (seen.containsKey(uuid)) {
              cluster.find("DELETE", "/" + name, SearchCluster.QUICK);
              log.info("Dropped {}, which a trial that was cut short left behind", name);
            }
          });
    } catch (SearchException e) {
      log.debug("Leftovers stay for the next round, which holds up no index", e);
    }
    seen = present;
  }

  private static Optional<JsonNode> describe(SearchCluster cluster, String names) {
    return cluster.find(
        "GET",
        "/" + names + "?expand_wildcards=all&filter_path=*.settings.index.uuid,*.mappings._meta",
        SearchCluster.QUICK);
  }

  private static boolean isMarked(JsonNode index) {
    return index.at("/mappings/_meta/searchsync/scratch").asBoolean(false);
  }

  private static String uuid(JsonNode index) {
    return index.at("/settings/index/uuid").asString("");
  }
}
