package io.searchsync.index;

import io.searchsync.control.Debts;
import io.searchsync.control.Generation;
import io.searchsync.control.Generations;
import io.searchsync.control.Indices;
import io.searchsync.control.Job;
import io.searchsync.control.JobKind;
import io.searchsync.control.Jobs;
import io.searchsync.control.SearchIndex;
import io.searchsync.repair.ReconcileJob;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.document.DocumentModel;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Applies a definition in the cheapest way that is right. */
@Component
public class Applier {
  /**
   * @param job null unless a generation is being built, or filled in
   */
  public record Applied(Plan plan, @Nullable Job job) {}

  private final Planner planner;
  private final Lifecycle lifecycle;
  private final Generations generations;
  private final Reindexer reindexer;
  private final InPlace inPlace;
  private final ReconcileJob passes;
  private final Indices indices;
  private final Jobs jobs;

  Applier(
      Planner planner,
      Lifecycle lifecycle,
      Generations generations,
      Reindexer reindexer,
      InPlace inPlace,
      ReconcileJob passes,
      Indices indices,
      Jobs jobs) {
    this.planner = planner;
    this.lifecycle = lifecycle;
    this.generations = generations;
    this.reindexer = reindexer;
    this.inPlace = inPlace;
    this.passes = passes;
    this.indices = indices;
    this.jobs = jobs;
  }

  /**
   * Repeating a call is safe: while the same definition is being built, it gives that job.
   *
   * @throws Jobs.Busy while another definition is being built
   */
  public Applied apply(Definition definition, BuildOptions options) {
    DocumentModel model = planner.validate(definition);
    Optional<Job> building = options.inPlace() ? Optional.empty() : building(model);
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
    Optional<SearchIndex> found = indices.refresh().find(model.definition().name());
    Plan plan = planner.plan(model, options);
    if (plan.builds()) {
      return new Applied(
          plan, reindexer.start(model, options, underLock.andThen(IndexStates::discardWaiting)));
    }
    Generation serving =
        found
            .flatMap(index -> index.in(Generation.State.SERVING))
            .orElseThrow(() -> overtaken(plan));
    var changes = new Changes(serving, model);
    boolean fillsIn = plan.action() == Plan.Action.IN_PLACE;
    lifecycle.change(
        plan.index(),
        states -> {
          underLock.accept(states);
          reindexer.makeWay(plan.index(), states);
          if (states.of(serving.id()) != Generation.State.SERVING
              || !generations.hasDefinition(serving)) {
            throw overtaken(plan);
          }
          if (plan.action() != Plan.Action.NONE) {
            inPlace.change(found.orElseThrow(), serving, model, changes, fillsIn);
          }
        });
    if (!fillsIn || !changes.needsPass()) {
      return new Applied(plan, null);
    }
    Job pass = passes.request(serving, true, Debts.DEFINITION_CHANGED);
    if (options.rate() > 0) {
      jobs.setRate(pass.id(), options.rate());
    }
    return new Applied(plan, pass);
  }

  private static Conflict overtaken(Plan plan) {
    return new Conflict(
        "The alias or the definition of %s changed during the call. Apply the definition again."
            .formatted(plan.index()));
  }
}
