package io.searchsync.index;

import io.searchsync.control.ControlSchema;
import io.searchsync.control.DeadLetters;
import io.searchsync.control.Debts;
import io.searchsync.control.Generations;
import io.searchsync.control.Indices;
import io.searchsync.control.Job;
import io.searchsync.control.KeptCopies;
import io.searchsync.control.OpenTransaction;
import io.searchsync.control.UsedTables;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.search.PhysicalIndex;
import io.searchsync.search.PhysicalIndices;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/**
 * The only way for generations to begin, change state and be forgotten. Each change is one
 * transaction under its index's lock, with whatever else the caller does in it.
 */
@Component
class Lifecycle {
  private final ControlSchema control;
  private final OpenTransaction transaction;
  private final Indices indices;
  private final Generations generations;
  private final DeadLetters deadLetters;
  private final KeptCopies keptCopies;
  private final UsedTables usedTables;
  private final Debts debts;

  Lifecycle(
      ControlSchema control,
      OpenTransaction transaction,
      Indices indices,
      Generations generations,
      DeadLetters deadLetters,
      KeptCopies keptCopies,
      UsedTables usedTables,
      Debts debts) {
    this.control = control;
    this.transaction = transaction;
    this.indices = indices;
    this.generations = generations;
    this.deadLetters = deadLetters;
    this.keptCopies = keptCopies;
    this.usedTables = usedTables;
    this.debts = debts;
  }

  void change(String index, Consumer<IndexStates> change) {
    var unused =
        decide(
            index,
            states -> {
              change.accept(states);
              return true;
            });
  }

  /** As {@link #change}, with a result. */
  <T> T decide(String index, Function<IndexStates, T> decision) {
    return transaction.on(index, () -> decision.apply(lock(index)));
  }

  /**
   * Adds a generation in the state BUILDING, and its index if that is new.
   *
   * @param makeWay comes first, and throws if no build may begin
   * @param build starts the job for the generation with that id
   */
  Job begin(
      DocumentModel model,
      PhysicalIndices.Created created,
      Consumer<IndexStates> makeWay,
      LongFunction<Job> build) {
    String index = model.definition().name();
    return transaction.on(
        index,
        () -> {
          indices.add(index);
          makeWay.accept(lock(index));
          indices.takeToRebuild(index);
          return build.apply(
              generations.add(
                  model,
                  model.mappings(),
                  created.name(),
                  created.uuid(),
                  created.inherited().toJson()));
        });
  }

  /**
   * An index that is serving already.
   *
   * @param mappings those that it has, which are the model's unless it must be built anew
   */
  record Found(DocumentModel model, PhysicalIndex index, JsonNode mappings) {}

  /** Adds them all or none. Each owes a reconcile for that reason. */
  void adopt(List<Found> serving, String reason) {
    control.transaction(
        () -> {
          for (Found found : serving) {
            String index = found.model().definition().name();
            indices.add(index);
            long id =
                generations.add(
                    found.model(),
                    found.mappings(),
                    found.index().name(),
                    found.index().uuid(),
                    "{}");
            lock(index).serve(id);
            debts.owe(id, reason);
          }
        });
  }

  /**
   * Deletes what is stored of a retired generation. Its own row goes last, so that a crash leaves
   * nothing behind.
   */
  void forget(long generation) {
    deadLetters.forget(generation);
    keptCopies.forget(generation);
    usedTables.forget(generation);
    debts.forget(generation);
    generations.delete(generation);
  }

  /** Whether a removed index was deleted, having no generation left. */
  boolean forgetIfEmpty(String index) {
    return decide(
        index,
        states -> {
          if (states.isEmpty()) {
            indices.delete(index);
          }
          return states.isEmpty();
        });
  }

  private IndexStates lock(String index) {
    indices.lock(index);
    return new IndexStates(generations.states(index), generations::setState);
  }
}
