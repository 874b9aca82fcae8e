package io.searchsync.index;

import static java.util.stream.Collectors.toSet;

import io.searchsync.base.Failures;
import io.searchsync.base.Json;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Generation;
import io.searchsync.control.GenerationGone;
import io.searchsync.control.Generations;
import io.searchsync.control.Indices;
import io.searchsync.control.OpenTransaction;
import io.searchsync.control.SearchIndex;
import io.searchsync.job.JobFailed;
import io.searchsync.schema.definition.Alias;
import io.searchsync.schema.definition.Definition;
import io.searchsync.search.AliasActions;
import io.searchsync.search.Inherited;
import io.searchsync.search.PhysicalIndex;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.SearchCluster;
import io.searchsync.search.SearchException;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/**
 * Leads searches to the serving generation and to no other, whether they come by an alias or by a
 * wildcard. Never takes a name that is someone else's unasked.
 */
@Component
public class Aliases {
  private static final Logger log = LoggerFactory.getLogger(Aliases.class);

  private final SearchCluster cluster;
  private final Lifecycle lifecycle;
  private final PhysicalIndices physical;
  private final ControlSchema control;
  private final OpenTransaction transaction;
  private final Indices indices;
  private final Generations generations;
  private final AliasNames names;

  Aliases(
      SearchCluster cluster,
      PhysicalIndices physical,
      ControlSchema control,
      OpenTransaction transaction,
      Indices indices,
      Generations generations,
      AliasNames names,
      Lifecycle lifecycle) {
    this.names = names;
    this.generations = generations;
    this.lifecycle = lifecycle;
    this.cluster = cluster;
    this.physical = physical;
    this.control = control;
    this.transaction = transaction;
    this.indices = indices;
  }

  /** What the names of this installation's physical indices start with. */
  String physicalPrefix(String index) {
    return index + "-" + control.installation();
  }

  Foreign foreign(String index) {
    return foreign(index, physical.searchedBy(index));
  }

  private Foreign foreign(String index, List<PhysicalIndex> holders) {
    return new Foreign(
        index,
        holders.stream()
            .map(PhysicalIndex::name)
            .filter(name -> !name.startsWith(physicalPrefix(index)))
            .sorted()
            .toList());
  }

  boolean leadsTo(Generation generation) {
    return physical.searchedBy(generation.index()).stream()
        .anyMatch(holder -> holder.name().equals(generation.physicalName()));
  }

  /**
   * Makes a generation the serving one. A crash before the commit leaves the aliases on a
   * generation that is current too.
   *
   * @param stillWanted run under the index's lock; it throws to leave the aliases alone
   * @throws JobFailed if the name is someone else's, or the cluster refuses for good
   */
  void moveTo(Generation target, Foreign allowed, Runnable stillWanted) {
    SearchIndex index =
        indices.refresh().find(target.index()).orElseThrow(() -> new GenerationGone(target.id()));
    lifecycle.change(
        target.index(),
        states -> {
          stillWanted.run();
          states.serve(target.id());
          indices.takeToRebuild(target.index());
          transaction.await(
              () -> {
                requireFreeAliases(target.definition());
                carryOut(plan(index, target, target.definition(), allowed), target);
              });
        });
  }

  /** Someone may have taken one during the build. */
  private void requireFreeAliases(Definition definition) {
    List<String> taken = definition.aliases().isEmpty() ? List.of() : names.problems(definition);
    if (!taken.isEmpty()) {
      throw new JobFailed(String.join(" ", taken));
    }
  }

  /**
   * For a switch that is given up, and that a crash may have cut short after the cluster took it.
   * The aliases go back if they can. If they cannot, searches are on this generation, so it serves.
   */
  void settle(Generation target) {
    if (target.current() && leadsTo(target)) {
      indices
          .refresh()
          .find(target.index())
          .ifPresent(
              index -> {
                if (index.in(Generation.State.SERVING).isPresent()) {
                  restore(index);
                } else {
                  moveTo(target, Foreign.none(target.index()), () -> {});
                }
              });
    }
  }

  /** Undoes what a crash, a snapshot or a person has done to where searches go. */
  void restore(SearchIndex index) {
    Generation serving = index.in(Generation.State.SERVING).orElse(null);
    if (serving == null) {
      return;
    }
    Foreign none = Foreign.none(index.name());
    AliasMove move = plan(index, serving, serving.definition(), none);
    if (move.actions().isEmpty() && move.toHide().isEmpty() && !wronglyHidden(move, serving)) {
      return;
    }
    lifecycle.change(
        index.name(),
        states -> {
          if (states.of(serving.id()) == Generation.State.SERVING
              && generations.hasDefinition(serving)) {
            transaction.await(
                () -> carryOut(plan(index, serving, serving.definition(), none), serving));
          }
        });
  }

  /**
   * Gives the serving generation the aliases of a definition that it is about to get. Needs the
   * index's lock.
   */
  void redeclare(SearchIndex index, Generation serving, Definition definition) {
    if (!serving.definition().aliases().isEmpty() || !definition.aliases().isEmpty()) {
      carryOut(plan(index, serving, definition, Foreign.none(index.name())), serving);
    }
  }

  /** Takes this installation's indices of that name out of searches. Needs the index's lock. */
  void remove(SearchIndex removed) {
    String index = removed.name();
    Set<String> own =
        Stream.concat(
                Stream.of(index),
                removed.current().stream()
                    .flatMap(generation -> generation.definition().aliases().stream())
                    .map(Alias::name))
            .collect(toSet());
    transaction.await(
        () -> {
          List<PhysicalIndex> serving =
              physical.searchedBy(index).stream()
                  .filter(holder -> holder.name().startsWith(physicalPrefix(index)))
                  .toList();
          // The user's own aliases go with the index, and take no privilege that way.
          var actions = new AliasActions();
          serving.forEach(
              holder ->
                  own.stream()
                      .filter(holder.aliases()::has)
                      .forEach(alias -> actions.remove(holder.name(), alias)));
          actions.send(cluster);
          serving.forEach(holder -> setHidden(holder.name(), true));
        });
  }

  /**
   * @param definition the target's, or the one that it is about to get
   */
  private AliasMove plan(
      SearchIndex index, Generation target, Definition definition, Foreign allowed) {
    List<PhysicalIndex> holders = physical.searchedBy(index.name());
    Foreign foreign = foreign(index.name(), holders);
    if (!foreign.within(allowed)) {
      throw new JobFailed("Elasticsearch: " + foreign.refusal());
    }
    var found = new HashMap<String, PhysicalIndex>();
    holders.forEach(holder -> found.put(holder.name(), holder));
    for (Generation generation : index.generations()) {
      if (!found.containsKey(generation.physicalName())) {
        inspect(generation, target).ifPresent(one -> found.put(one.name(), one));
      }
    }
    PhysicalIndex to = found.get(target.physicalName());
    if (to == null) {
      throw new Failures.Explained(
          "Elasticsearch: the index %s was deleted".formatted(target.physicalName()));
    }
    var move = new AliasMove(index.name(), to, heldBack(target));
    Optional<PhysicalIndex> serving =
        index.in(Generation.State.SERVING).map(from -> found.remove(from.physicalName()));
    for (PhysicalIndex other : found.values()) {
      if (foreign.names().contains(other.name())) {
        move.takeNameOf(other);
      } else if (holders.contains(other) || hasStrandedAliases(index, other)) {
        move.takeAllOf(other);
      } else {
        move.passOver(other);
      }
    }
    serving.ifPresent(move::takeAllOf);
    move.declare(
        definition.aliases(),
        index.generations().stream()
            .filter(
                generation ->
                    generation.state() == Generation.State.SERVING
                        || holders.stream()
                            .anyMatch(holder -> holder.name().equals(generation.physicalName())))
            .flatMap(generation -> generation.definition().aliases().stream()),
        Inherited.parse(target.inherited()).aliases());
    return move;
  }

  /** A blocked generation that searches are not meant to reach holds up nothing. */
  private Optional<PhysicalIndex> inspect(Generation generation, Generation target) {
    try {
      return physical.inspect(generation.physicalName());
    } catch (SearchException e) {
      if (e.status() != 403 || generation.id() == target.id()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** A template's aliases are given once. From then on they are the user's, to change or remove. */
  private static ObjectNode heldBack(Generation target) {
    return target.state() == Generation.State.BUILDING || target.state() == Generation.State.READY
        ? Inherited.parse(target.inherited()).aliases()
        : Json.object();
  }

  /** The first release moved only the index's own alias in a switch. */
  private static boolean hasStrandedAliases(SearchIndex index, PhysicalIndex other) {
    return index
        .in(Generation.State.PREVIOUS)
        .filter(previous -> previous.physicalName().equals(other.name()))
        .filter(previous -> previous.inherited() == null)
        .isPresent();
  }

  /**
   * In this order a wildcard that matches the alias finds each document once at every moment, since
   * it reaches a hidden index through the alias.
   */
  private void carryOut(AliasMove move, Generation target) {
    move.toHide().forEach(other -> setHidden(other, true));
    try {
      move.actions().send(cluster);
    } catch (AliasActions.Forbidden e) {
      throw new JobFailed(Failures.describe(e));
    } catch (SearchException e) {
      throw e.status() == 400 ? new JobFailed(Failures.describe(e)) : e;
    }
    if (wronglyHidden(move, target)) {
      setHidden(target.physicalName(), false);
    }
  }

  private static boolean wronglyHidden(AliasMove move, Generation serving) {
    return move.target().hidden()
        && !PhysicalIndices.staysHidden(serving.definition(), Inherited.parse(serving.inherited()));
  }

  private void setHidden(String name, boolean hidden) {
    try {
      physical.setHidden(name, hidden);
    } catch (SearchException e) {
      log.debug("Wildcards are wrong about {} until the guard's next round", name, e);
    }
  }
}
