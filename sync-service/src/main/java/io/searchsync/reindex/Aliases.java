package io.searchsync.reindex;

import io.searchsync.control.ControlSchema;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.job.JobFailed;
import io.searchsync.runtime.Json;
import io.searchsync.search.SearchCluster;
import io.searchsync.write.GenerationGone;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Points an index's alias at a generation, and never takes a name that is someone else's. */
@Component
public class Aliases {
  private final SearchCluster cluster;
  private final ControlSchema control;
  private final Indices indices;

  Aliases(SearchCluster cluster, ControlSchema control, Indices indices) {
    this.cluster = cluster;
    this.control = control;
    this.indices = indices;
  }

  /** What the names of this installation's physical indices start with. */
  String physicalPrefix(String index) {
    return index + "-" + control.installation() + "-";
  }

  /** The physical indices that answer to this name, each with its aliases. */
  private JsonNode holders(String index) {
    return cluster
        .find("GET", "/" + index + "/_alias", SearchCluster.QUICK)
        .orElseGet(Json::object);
  }

  /** Those that answer to this name and that this installation did not create. */
  List<String> foreign(String index) {
    return foreign(index, holders(index));
  }

  private List<String> foreign(String index, JsonNode holders) {
    return holders.propertyNames().stream()
        .filter(name -> !name.startsWith(physicalPrefix(index)))
        .toList();
  }

  /**
   * Makes a generation the serving one. A crash before the commit leaves the alias on a generation
   * that is current too.
   */
  void moveTo(Generation target) {
    control.transaction(
        () -> {
          Map<Long, Generation.State> states = indices.lock(target.index());
          if (states.getOrDefault(target.id(), Generation.State.RETIRED)
              == Generation.State.RETIRED) {
            throw new GenerationGone(target.id());
          }
          states.forEach(
              (id, state) -> {
                if (id == target.id()) {
                  indices.setState(id, Generation.State.SERVING, null);
                } else if (state == Generation.State.SERVING) {
                  indices.setState(id, Generation.State.PREVIOUS, null);
                } else if (state == Generation.State.PREVIOUS
                    && states.get(target.id()) != Generation.State.SERVING) {
                  indices.setState(
                      id, Generation.State.RETIRED, "a newer generation is kept for rollback");
                }
              });
          point(target, holders(target.index()));
        });
    indices.refresh();
  }

  /**
   * Puts back an alias that a crash, a restore or a person has moved off the serving generation.
   */
  void restore(Generation serving) {
    if (!holders(serving.index()).propertyNames().equals(Set.of(serving.physicalName()))) {
      control.transaction(
          () -> {
            if (indices.lock(serving.index()).get(serving.id()) == Generation.State.SERVING) {
              point(serving, holders(serving.index()));
            }
          });
    }
  }

  /** Takes the alias off this installation's indices, and off no others. */
  void remove(String index) {
    holders(index).propertyNames().stream()
        .filter(name -> name.startsWith(physicalPrefix(index)))
        .forEach(
            name -> cluster.find("DELETE", "/" + name + "/_alias/" + index, SearchCluster.QUICK));
  }

  /** One atomic call, which keeps the alias's filter and routing. */
  private void point(Generation target, JsonNode holders) {
    String alias = target.index();
    List<String> foreign = foreign(alias, holders);
    if (!foreign.isEmpty()) {
      throw new JobFailed(
          "Elasticsearch: the name %s leads to %s, which searchsync did not create."
              .formatted(alias, String.join(", ", foreign)));
    }
    ObjectNode request = Json.object();
    ArrayNode actions = request.putArray("actions");
    ObjectNode add = Json.object();
    holders
        .properties()
        .forEach(
            holder -> {
              add.setAll((ObjectNode) holder.getValue().path("aliases").path(alias));
              if (!holder.getKey().equals(target.physicalName())) {
                actions
                    .addObject()
                    .putObject("remove")
                    .put("index", holder.getKey())
                    .put("alias", alias);
              }
            });
    actions.addObject().set("add", add.put("index", target.physicalName()).put("alias", alias));
    cluster.call("POST", "/_aliases", request, SearchCluster.QUICK);
  }
}
