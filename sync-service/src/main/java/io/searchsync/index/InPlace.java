package io.searchsync.index;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.searchsync.base.Failures;
import io.searchsync.base.Json;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Debts;
import io.searchsync.control.Generation;
import io.searchsync.control.Generations;
import io.searchsync.control.OpenTransaction;
import io.searchsync.control.SearchIndex;
import io.searchsync.job.JobFailed;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.search.OpenIndexChanges;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.SearchException;
import io.searchsync.trial.MappedField;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import tools.jackson.databind.node.ObjectNode;

/** Gives the serving generation another definition. */
@Component
class InPlace {
  private static final Logger log = LoggerFactory.getLogger(InPlace.class);

  private final ControlSchema control;
  private final OpenTransaction transaction;
  private final Generations generations;
  private final Debts debts;
  private final PhysicalIndices physical;
  private final OpenIndexChanges index;
  private final Aliases aliases;

  InPlace(
      ControlSchema control,
      OpenTransaction transaction,
      Generations generations,
      Debts debts,
      PhysicalIndices physical,
      OpenIndexChanges index,
      Aliases aliases) {
    this.control = control;
    this.transaction = transaction;
    this.generations = generations;
    this.debts = debts;
    this.physical = physical;
    this.index = index;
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
    ObjectNode before = PhysicalIndices.settings(from);
    ObjectNode after = PhysicalIndices.settings(to);
    List<String> settings =
        changes.settings().propertyNames().stream()
            .filter(
                key ->
                    !Changes.isInPlace(key) && !InPlaceRules.isOfSearchAnalysis(key, before, after))
            .toList();
    if (!settings.isEmpty()) {
      return Optional.of("it changes " + String.join(", ", settings));
    }
    Set<String> fields =
        MappedField.all(to, model).stream().map(MappedField::path).collect(toSet());
    ObjectNode wanted = Json.object(model.mappings().toString());
    // The cluster also has the fields that were removed in place.
    return Stream.concat(
            Stream.ofNullable(serving.mappings()).map(Json::object),
            Stream.of(MappingChanges.asBuilt(physical.mappings(serving.physicalName()), wanted)))
        .map(built -> InPlaceRules.remapped(built, wanted, fields::contains))
        .filter(remapped -> !remapped.isEmpty())
        .findFirst()
        .map(remapped -> "the index has another mapping for " + String.join(", ", remapped));
  }

  /** Whether the index is closed for a moment. */
  static boolean closes(Changes changes, Definition definition) {
    return !analysis(changes, definition).isEmpty();
  }

  /**
   * A filter or analyzer that is removed stays in the index, since its mappings may still name it.
   */
  private static ObjectNode analysis(Changes changes, Definition definition) {
    ObjectNode after = PhysicalIndices.settings(definition);
    return settings(changes, key -> !Changes.isInPlace(key) && !InPlaceRules.isRemoved(key, after));
  }

  private static ObjectNode settings(Changes changes, Predicate<String> wanted) {
    return changes
        .settings()
        .deepCopy()
        .retain(changes.settings().propertyNames().stream().filter(wanted).toList());
  }

  /**
   * Runs under the index's lock. The cluster comes first, so that no document has a field before
   * the index does. If the commit then fails, the index only has fields that nothing fills.
   *
   * @param remap whether the mappings may differ
   */
  void change(
      SearchIndex owner, Generation serving, DocumentModel model, Changes changes, boolean remap) {
    Definition definition = model.definition();
    String name = serving.physicalName();
    String installation = control.installation();
    ObjectNode open = settings(changes, Changes::isInPlace);
    try {
      transaction.await(
          () -> {
            if (!open.isEmpty()) {
              physical.changeSettings(name, open);
            }
            if (closes(changes, definition)) {
              index.changeAnalysis(name, analysis(changes, definition));
            }
            if (remap) {
              index.putMappings(name, model.mappings(), installation);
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
}
