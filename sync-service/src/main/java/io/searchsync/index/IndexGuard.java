package io.searchsync.index;

import io.searchsync.base.Chore;
import io.searchsync.base.Failures;
import io.searchsync.base.Holdups;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Debts;
import io.searchsync.control.Generation;
import io.searchsync.control.GenerationGone;
import io.searchsync.control.Generations;
import io.searchsync.control.Indices;
import io.searchsync.control.Jobs;
import io.searchsync.control.SearchIndex;
import io.searchsync.kafka.LaneTopics;
import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.definition.DefinitionParser;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.search.AliasActions;
import io.searchsync.search.IndexAmendments;
import io.searchsync.search.Inherited;
import io.searchsync.search.PhysicalIndex;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.SearchException;
import io.searchsync.source.TableLocked;
import io.searchsync.write.Snapshots;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Notices what has been done to an index behind the service's back, and mends it. */
@Component
public class IndexGuard implements Chore {
  private static final Logger log = LoggerFactory.getLogger(IndexGuard.class);
  private static final String ACTIVITY = "checking the index";

  private final ControlSchema control;
  private final Lifecycle lifecycle;
  private final Generations generations;
  private final Planner planner;
  private final Indices indices;
  private final PhysicalIndices physical;
  private final InPlace inPlace;
  private final Snapshots snapshots;
  private final Aliases aliases;
  private final LaneTopics topics;
  private final Reindexer reindexer;
  private final Remapper remapper;
  private final Debts debts;
  private final Holdups holdups;

  IndexGuard(
      ControlSchema control,
      Planner planner,
      Indices indices,
      PhysicalIndices physical,
      Snapshots snapshots,
      Aliases aliases,
      LaneTopics topics,
      Reindexer reindexer,
      Remapper remapper,
      Debts debts,
      Holdups holdups,
      Lifecycle lifecycle,
      Generations generations,
      InPlace inPlace) {
    this.inPlace = inPlace;
    this.lifecycle = lifecycle;
    this.generations = generations;
    this.control = control;
    this.planner = planner;
    this.indices = indices;
    this.physical = physical;
    this.snapshots = snapshots;
    this.aliases = aliases;
    this.topics = topics;
    this.reindexer = reindexer;
    this.remapper = remapper;
    this.debts = debts;
    this.holdups = holdups;
  }

  @Override
  public String activity() {
    return "checking indices";
  }

  @Override
  public Duration rest() {
    return Duration.ofSeconds(5);
  }

  @Override
  public void run() {
    for (SearchIndex index : indices.all()) {
      try {
        check(index);
      } catch (RuntimeException e) {
        log.debug("Index {} failed its check, which is reported as its holdup", index.name(), e);
      }
    }
  }

  /**
   * Finds out what happened while the service was stopped, before anything is written or any status
   * given. What fails here is met again, and reported, in the first round.
   */
  void lookBeforeStart() {
    for (SearchIndex index : indices.refresh().all()) {
      for (Generation generation : index.current()) {
        attempt(
            () -> {
              var unused = isIntact(generation);
            });
      }
      attempt(() -> remapper.compare(index));
    }
  }

  private static void attempt(Runnable look) {
    try {
      look.run();
    } catch (SearchException | AliasActions.Forbidden | IndexAmendments.Stuck | TableLocked e) {
      log.debug("One index does not hold up the start of the others", e);
    }
  }

  /** Throws while the index's main generation cannot be kept in step. */
  public void check(SearchIndex index) {
    index
        .newest()
        .ifPresent(
            newest -> reportingFailure(newest, "rebuilding the index", () -> rebuildIfOwed(index)));
    Generation main = index.main().orElse(null);
    if (main == null) {
      return;
    }
    reportingFailure(
        main,
        ACTIVITY,
        () -> {
          var unused = topics.ensure(index.name());
          if (check(main, true)) {
            restoreAliases(index);
            remapper.compare(index);
          }
        });
    for (Generation other : index.current()) {
      try {
        if (other.id() != main.id()) {
          reportingFailure(
              other,
              ACTIVITY,
              () -> {
                var unused = check(other, false);
              });
        }
      } catch (SearchException e) {
        log.debug("Generation {} is broken, and does not hold up the main one", other.id(), e);
      }
    }
  }

  private void reportingFailure(Generation generation, String activity, Runnable work) {
    try {
      work.run();
      holdups.clear(generation.id(), activity);
    } catch (RuntimeException e) {
      holdups.report(generation.id(), activity, e);
      throw e;
    }
  }

  /** False if the generation is retired now. */
  private boolean check(Generation generation, boolean main) {
    if (!isIntact(generation)) {
      retire(generation, "its index was deleted in Elasticsearch", main);
      indices.find(generation.index()).ifPresent(this::rebuildIfOwed);
      return false;
    }
    try {
      var unused = snapshots.model(generation.id());
      return true;
    } catch (InvalidDefinitionException e) {
      if (main) {
        throw e; // It keeps its documents, and resumes when the table is mended.
      }
      retire(generation, Failures.describe(e), false);
      return false;
    } catch (GenerationGone retiredMeanwhile) {
      return false;
    }
  }

  /** Whether the generation has its index, or a copy from a snapshot that a pass can mend. */
  private boolean isIntact(Generation generation) {
    PhysicalIndex found = physical.inspect(generation.physicalName()).orElse(null);
    if (found == null) {
      return false;
    }
    boolean same = found.uuid().equals(generation.physicalUuid());
    if (!same && !found.createdBy(control.installation())) {
      return false;
    }
    if (IndexAmendments.isUnsettled(found)) {
      inPlace.settle(generation);
    }
    if (!same || !found.historyUuid().equals(generation.historyUuid())) {
      takeUpRestored(generation, found);
    }
    if (!found.writable()) {
      physical.addWriteAlias(found.name());
    }
    return true;
  }

  private void takeUpRestored(Generation generation, PhysicalIndex found) {
    // The snapshot may be from the time of its load.
    if (generation.state() != Generation.State.BUILDING && PhysicalIndices.setUpForLoad(found)) {
      physical.restoreAfterLoad(
          found.name(), generation.definition(), Inherited.parse(generation.inherited()));
    }
    if (generation.mappings() != null) {
      inPlace.settle(generation);
    }
    control.transaction(
        () -> {
          if (generations.setUuids(generation.id(), found.uuid(), found.historyUuid())) {
            debts.owe(generation.id(), "its index was restored from a snapshot");
          }
        });
  }

  private void restoreAliases(SearchIndex index) {
    aliases.restore(index);
    index.current().stream()
        .filter(generation -> generation.inherited() == null)
        .forEach(generation -> generations.setNothingInherited(generation.id()));
  }

  /** Does nothing if the generation's state has changed since it was judged. */
  private void retire(Generation generation, String reason, boolean rebuild) {
    lifecycle.change(
        generation.index(),
        states -> {
          if (states.lose(generation.id(), generation.state(), reason)) {
            log.warn(
                "Generation {} of index {} is retired: {}",
                generation.id(),
                generation.index(),
                reason);

            if (rebuild) {
              indices.setToRebuild(generation.definition());
            }
          }
        });
  }

  /** A build that is under way is waited for: if it gets the alias, nothing is owed any more. */
  private void rebuildIfOwed(SearchIndex index) {
    String yaml = index.toRebuild();
    if (yaml == null || index.in(Generation.State.BUILDING).isPresent()) {
      return;
    }
    try {
      reindexer.requireIdle(index.name());
      DocumentModel model =
          planner.validate(
              DefinitionParser.parse(index.name(), "definition of " + index.name(), yaml));
      var unused =
          reindexer.start(
              model,
              BuildOptions.USUAL,
              states -> {
                if (!indices.takeToRebuild(index.name())) {
                  throw new Conflict(
                      "The rebuild of %s is no longer owed.".formatted(index.name()));
                }
              });
    } catch (Jobs.Busy e) {
      log.debug(
          "Another instance is rebuilding {}, or its old job has not ended yet", index.name(), e);
    }
  }
}
