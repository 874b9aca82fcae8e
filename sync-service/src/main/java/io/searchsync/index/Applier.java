package io.searchsync.index;

import io.searchsync.base.Failures;
import io.searchsync.control.Generation;
import io.searchsync.control.Generations;
import io.searchsync.control.Indices;
import io.searchsync.control.Job;
import io.searchsync.control.JobKind;
import io.searchsync.control.Jobs;
import io.searchsync.control.OpenTransaction;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.SearchException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Applies a definition in the cheapest way that is right. */
@Component
public class Applier {
  /**
   * @param job null unless a generation is being built
   */
  public record Applied(Plan plan, @Nullable Job job) {}

  private static final Logger log = LoggerFactory.getLogger(Applier.class);

  private final Planner planner;
  private final Lifecycle lifecycle;
  private final Generations generations;
  private final Reindexer reindexer;
  private final OpenTransaction transaction;
  private final Indices indices;
  private final Jobs jobs;
  private final PhysicalIndices physical;

  Applier(
      Planner planner,
      Reindexer reindexer,
      OpenTransaction transaction,
      Indices indices,
      Jobs jobs,
      PhysicalIndices physical,
      Lifecycle lifecycle,
      Generations generations) {
    this.lifecycle = lifecycle;
    this.generations = generations;
    this.planner = planner;
    this.reindexer = reindexer;
    this.transaction = transaction;
    this.indices = indices;
    this.jobs = jobs;
    this.physical = physical;
  }

  /**
   * Repeating a call is safe: while the same definition is being built, it gives that job.
   *
   * @throws Jobs.Busy while another definition is being built
   */
  public Applied apply(Definition definition, BuildOptions options) {
    DocumentModel model = planner.validate(definition);
    Optional<Job> building = building(model);
    if (building.isPresent()) {
      return new Applied(planner.plan(model, options), building.get());
    }
    reindexer.requireFree(definition.name());
    return carryOut(model, options, states -> {});
  }

  /** The job that is building just this definition. */
  private Optional<Job> building(DocumentModel model) {
    return jobs.holding(Reindexer.exclusion(model.definition().name()))
        .filter(job -> job.kind() == JobKind.REINDEX && !job.cancelling())
        .filter(
            job ->
                indices
                    .lookUp(job.generation())
                    .filter(built -> new Changes(built, model).all().isEmpty())
                    .isPresent());
  }

  /**
   * @param underLock as for {@link Reindexer#start}, and called for every kind of plan
   */
  Applied carryOut(DocumentModel model, BuildOptions options, Consumer<IndexStates> underLock) {
    Plan plan = planner.plan(model, options);
    if (plan.builds()) {
      return new Applied(
          plan, reindexer.start(model, options, underLock.andThen(IndexStates::discardWaiting)));
    }
    Generation serving = indices.requireMain(plan.index());
    lifecycle.change(
        plan.index(),
        states -> {
          underLock.accept(states);
          reindexer.makeWay(plan.index(), states);
          var changes = new Changes(serving, model);
          if (states.of(serving.id()) != Generation.State.SERVING
              || changes.action() == Plan.Action.REINDEX) {
            throw new Conflict(
                "The alias of %s moved during the call. Apply the definition again."
                    .formatted(plan.index()));
          }
          if (changes.action() == Plan.Action.SETTINGS) {
            changeInPlace(serving, model.definition(), changes);
          }
        });
    return new Applied(plan, null);
  }

  private void changeInPlace(Generation serving, Definition definition, Changes changes) {
    try {
      if (!changes.settings().isEmpty()) {
        transaction.await(
            () -> physical.changeSettings(serving.physicalName(), changes.settings()));
      }
    } catch (SearchException e) {
      throw Refusals.explain(e, definition);
    }
    generations.setDefinition(serving.id(), definition);
    log.info(
        "Changed {} of index {} in place",
        Failures.printable(
            changes.all().stream().map(Plan.Change::path).collect(Collectors.joining(", "))),
        serving.index());
  }
}
