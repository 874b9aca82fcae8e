package io.searchsync.index;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.searchsync.base.Failures;
import io.searchsync.base.Json;
import io.searchsync.control.Debts;
import io.searchsync.control.Generation;
import io.searchsync.control.Generations;
import io.searchsync.control.OpenTransaction;
import io.searchsync.control.SearchIndex;
import io.searchsync.job.JobFailed;
import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.schema.model.Mappings;
import io.searchsync.search.IndexAmendments;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.SearchAnalysis;
import io.searchsync.search.SearchException;
import io.searchsync.trial.MappedField;
import io.searchsync.write.Snapshots;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Gives the serving generation another definition. */
@Component
class InPlace {
  private static final Logger log = LoggerFactory.getLogger(InPlace.class);

  private final OpenTransaction transaction;
  private final Lifecycle lifecycle;
  private final Generations generations;
  private final Debts debts;
  private final Snapshots snapshots;
  private final PhysicalIndices physical;
  private final IndexAmendments amendments;
  private final Aliases aliases;

  InPlace(
      OpenTransaction transaction,
      Lifecycle lifecycle,
      Generations generations,
      Debts debts,
      Snapshots snapshots,
      PhysicalIndices physical,
      IndexAmendments amendments,
      Aliases aliases) {
    this.transaction = transaction;
    this.lifecycle = lifecycle;
    this.generations = generations;
    this.debts = debts;
    this.snapshots = snapshots;
    this.physical = physical;
    this.amendments = amendments;
    this.aliases = aliases;
  }

  /** What of a change only a new generation can make, if anything. */
  Optional<String> obstacle(Generation serving, DocumentModel model, Changes changes) {
    Definition from = serving.definition();
    Definition to = model.definition();
    if (!from.hasSameIds(to)
        || !Objects.equals(from.toJson().get("routing"), to.toJson().get("routing"))) {
      return Optional.of("it changes `table`, `id` or `routing`");
    }
    if (choosesOtherRows(serving, model)) {
      return Optional.of(
          "it changes which rows pass `where`, and nothing could bring back what that deletes");
    }
    if (changes.needsPass()
        && changes.all().stream()
            .anyMatch(change -> change.path().startsWith("aliases") && change.to() != null)) {
      return Optional.of(
          "an alias would filter documents that are not rewritten yet (change it in a second step)");
    }
    var before = new SearchAnalysis(PhysicalIndices.settings(from));
    var after = new SearchAnalysis(PhysicalIndices.settings(to));
    List<String> settings =
        changes.settings().propertyNames().stream()
            .filter(
                key -> !Changes.isInPlace(key) && !(after.declares(key) ? after : before).owns(key))
            .toList();
    if (!settings.isEmpty()) {
      return Optional.of("it changes " + String.join(", ", settings));
    }
    return Optional.of(remapped(serving, model))
        .filter(fields -> !fields.isEmpty())
        .map(fields -> "the index has another mapping for " + String.join(", ", fields));
  }

  /** A definition that has lost a column must be let go of in any case. */
  private boolean choosesOtherRows(Generation serving, DocumentModel model) {
    try {
      return !snapshots.model(serving.id()).hasSameCondition(model);
    } catch (InvalidDefinitionException e) {
      return false;
    }
  }

  private List<String> remapped(Generation serving, DocumentModel model) {
    ObjectNode wanted = Json.object(model.mappings().toString());
    JsonNode inCluster = physical.mappings(serving.physicalName());
    ObjectNode built =
        serving.mappings() == null
            ? MappingChanges.asBuilt(inCluster, wanted)
            : Json.object(serving.mappings());
    Mappings.addOtherFields(built, inCluster); // It still has those that were removed in place.
    Set<String> fields =
        MappedField.all(model.definition(), model).stream().map(MappedField::path).collect(toSet());
    return InPlaceRules.remapped(built, wanted, fields::contains);
  }

  /** Whether the index is closed for a moment. */
  static boolean closes(Changes changes) {
    return !changes.settings().propertyNames().stream().allMatch(Changes::isInPlace);
  }

  /**
   * Runs under the index's lock. The cluster comes first, so that no document has a field before
   * the index does.
   *
   * @param amend whether mappings or analyzers may differ. The guard then calls {@link #settle},
   *     whatever happens.
   */
  void change(
      SearchIndex owner, Generation serving, DocumentModel model, Changes changes, boolean amend) {
    Definition definition = model.definition();
    ObjectNode settings =
        changes
            .settings()
            .deepCopy()
            .retain(
                changes.settings().propertyNames().stream().filter(Changes::isInPlace).toList());
    try {
      transaction.await(
          () -> {
            if (!settings.isEmpty()) {
              physical.changeSettings(serving.physicalName(), settings);
            }
            if (amend) {
              amendments.amend(serving.physicalName(), definition, model.mappings());
            }
            aliases.redeclare(owner, serving, definition);
          });
    } catch (SearchException e) {
      throw Refusals.explain(e, definition);
    } catch (JobFailed e) {
      throw new Conflict(Failures.describe(e));
    }
    generations.setDefinition(serving.id(), model);
    if (changes.needsPass()) {
      debts.owe(serving.id(), Debts.DEFINITION_CHANGED);
    }
    log.info(
        "Changed {} of index {} in place",
        Failures.printable(changes.all().stream().map(Plan.Change::path).collect(joining(", "))),
        serving.index());
  }

  /**
   * Makes an index fit the definition that is stored, after a change that may have failed or a
   * restore that may have undone one. The lock waits for a change that is under way.
   */
  void settle(Generation generation) {
    String mappings = generation.mappings();
    lifecycle.change(
        generation.index(),
        states -> {
          if (generations.hasDefinition(generation)) {
            transaction.await(
                () -> {
                  try {
                    amendments.amend(
                        generation.physicalName(),
                        generation.definition(),
                        mappings == null ? Json.object() : Json.object(mappings));
                  } catch (SearchException e) {
                    if (e.status() != 400) {
                      throw e;
                    }
                    log.warn(
                        "{} does not take all that its definition needs, so reindex it: {}",
                        generation.physicalName(),
                        Failures.describe(e));
                  }
                  amendments.settle(generation.physicalName());
                });
          }
        });
  }
}
