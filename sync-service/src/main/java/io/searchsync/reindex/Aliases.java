package io.searchsync.reindex;

import io.searchsync.control.ControlSchema;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.job.JobFailed;
import io.searchsync.runtime.Failures;
import io.searchsync.runtime.Json;
import io.searchsync.search.SearchCluster;
import io.searchsync.search.SearchException;
import io.searchsync.write.GenerationGone;
import java.util.Map;
import java.util.Set;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Points an index's alias at a generation, and never takes a name that is someone else's unasked.
 */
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

  Foreign foreign(String index) {
    return foreign(index, holders(index));
  }

  private Foreign foreign(String index, JsonNode holders) {
    return new Foreign(
        index,
        holders.propertyNames().stream()
            .filter(name -> !name.startsWith(physicalPrefix(index)))
            .sorted()
            .toList());
  }

  boolean leadsTo(Generation generation) {
    return holders(generation.index()).has(generation.physicalName());
  }

  /**
   * Makes a generation the serving one. A crash before the commit leaves the alias on a generation
   * that is current too.
   *
   * @param stillWanted run under the index's lock; it throws to leave the alias alone
   * @throws JobFailed if the name is someone else's, or the cluster refuses for good
   */
  void moveTo(Generation target, Foreign allowed, Runnable stillWanted) {
    control.transaction(
        () -> {
          Map<Long, Generation.State> states = indices.lock(target.index());
          stillWanted.run();
          Generation.State from = states.getOrDefault(target.id(), Generation.State.RETIRED);
          if (from == Generation.State.RETIRED) {
            throw new GenerationGone(target.id());
          }
          states.forEach(
              (id, state) -> {
                if (id == target.id()) {
                  indices.setState(id, Generation.State.SERVING, null);
                } else if (state == Generation.State.SERVING) {
                  indices.setState(id, Generation.State.PREVIOUS, null);
                } else if (state == Generation.State.PREVIOUS && from != Generation.State.SERVING) {
                  indices.setState(
                      id, Generation.State.RETIRED, "a newer generation is kept for rollback");
                }
              });
          indices.takeToRebuild(target.index());
          point(target, allowed);
        });
    indices.refresh();
  }

  /**
   * For a switch that is given up, and that a crash may have cut short after the cluster took it.
   * The alias goes back if it can. If it cannot, searches are on this generation, so it serves.
   */
  void settle(Generation target) {
    if (target.current() && leadsTo(target)) {
      indices
          .refresh()
          .find(target.index())
          .ifPresent(
              index ->
                  index
                      .in(Generation.State.SERVING)
                      .ifPresentOrElse(
                          this::restore,
                          () -> moveTo(target, Foreign.none(target.index()), () -> {})));
    }
  }

  /**
   * Puts back an alias that a crash, a restore or a person has moved off the serving generation.
   */
  void restore(Generation serving) {
    if (!Set.copyOf(holders(serving.index()).propertyNames())
        .equals(Set.of(serving.physicalName()))) {
      control.transaction(
          () -> {
            if (indices.lock(serving.index()).get(serving.id()) == Generation.State.SERVING) {
              point(serving, Foreign.none(serving.index()));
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
  private void point(Generation target, Foreign allowed) {
    String alias = target.index();
    JsonNode holders = holders(alias);
    Foreign foreign = foreign(alias, holders);
    if (!foreign.within(allowed)) {
      throw new JobFailed("Elasticsearch: " + foreign.refusal());
    }
    ObjectNode request = Json.object();
    ArrayNode actions = request.putArray("actions");
    ObjectNode add = Json.object();
    for (String holder : holders.propertyNames()) {
      if (holder.equals(alias)) {
        actions.addObject().putObject("remove_index").put("index", holder);
        continue;
      }
      add.setAll((ObjectNode) holders.path(holder).path("aliases").path(alias));
      if (!holder.equals(target.physicalName())) {
        actions.addObject().putObject("remove").put("index", holder).put("alias", alias);
      }
    }
    actions.addObject().set("add", add.put("index", target.physicalName()).put("alias", alias));
    try {
      cluster.call("POST", "/_aliases", request, SearchCluster.QUICK);
    } catch (SearchException e) {
      throw e.status() == 400 ? new JobFailed(Failures.describe(e)) : e;
    }
  }
}
