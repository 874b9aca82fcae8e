package io.searchsync.index;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.searchsync.base.Chore;
import io.searchsync.base.Failures;
import io.searchsync.base.Holdups;
import io.searchsync.config.BadInputException;
import io.searchsync.control.Generation;
import io.searchsync.control.Generations;
import io.searchsync.control.Indices;
import io.searchsync.control.Job;
import io.searchsync.control.JobKind;
import io.searchsync.control.Jobs;
import io.searchsync.control.SearchIndex;
import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.source.Mysql;
import io.searchsync.source.Pools;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Builds a new generation when DDL has changed a derived mapping. It does so once for each
 * difference, so a failure, a cancellation or a rollback is reported and not repeated.
 */
@Component
public class Remapper implements Chore {
  /** Another instance has dealt with the generation meanwhile. */
  private static final class Overtaken extends Conflict {
    Overtaken() {
      super("The generation is no longer to be rebuilt.");
    }
  }

  private static final Logger log = LoggerFactory.getLogger(Remapper.class);

  private final Mysql mysql;
  private final Lifecycle lifecycle;
  private final Generations generations;
  private final Pools pools;
  private final Indices indices;
  private final Jobs jobs;
  private final PhysicalIndices physical;
  private final Aliases aliases;
  private final Planner planner;
  private final Reindexer reindexer;
  private final Holdups holdups;

  /**
   * The schema epoch at which each physical index was last compared with its tables. It expires,
   * for DDL that the binlog does not show.
   */
  private final Cache<String, Integer> compared =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).executor(Runnable::run).build();

  /** Why an outdated generation's definition was refused, so that it is not tried every second. */
  private final Cache<List<Object>, Failures.Explained> refusals =
      Caffeine.newBuilder()
          .expireAfterWrite(Duration.ofSeconds(30))
          .executor(Runnable::run)
          .build();

  Remapper(
      Mysql mysql,
      Pools pools,
      Indices indices,
      Jobs jobs,
      PhysicalIndices physical,
      Aliases aliases,
      Planner planner,
      Reindexer reindexer,
      Holdups holdups,
      Lifecycle lifecycle,
      Generations generations) {
    this.lifecycle = lifecycle;
    this.generations = generations;
    this.mysql = mysql;
    this.pools = pools;
    this.indices = indices;
    this.jobs = jobs;
    this.physical = physical;
    this.aliases = aliases;
    this.planner = planner;
    this.reindexer = reindexer;
    this.holdups = holdups;
  }

  @Override
  public String activity() {
    return "rebuilding for a changed column";
  }

  @Override
  public Duration rest() {
    return Duration.ofSeconds(1);
  }

  @Override
  public void run() {
    for (SearchIndex index : indices.all()) {
      Generation main = index.main().orElse(null);
      if (main == null) {
        continue;
      }
      try {
        compare(index);
        indices.find(index.name()).filter(now -> !now.paused()).ifPresent(this::rebuildIfOutdated);
        holdups.clear(main.id(), activity());
      } catch (RuntimeException e) {
        holdups.report(main.id(), activity(), e);
      }
    }
  }

  /** Records for each generation whether its mappings still fit, and starts nothing. */
  void compare(SearchIndex index) {
    long main = index.main().map(Generation::id).orElse(0L);
    for (Generation generation : index.current()) {
      if (!Objects.equals(
          compared.getIfPresent(generation.physicalName()), generation.schemaEpoch())) {
        try {
          bind(generation).ifPresent(model -> record(generation, model));
        } catch (RuntimeException e) {
          if (generation.id() == main) {
            throw e;
          }
          log.debug("Generation {} is compared later, and holds up nothing", generation.id(), e);
        }
        compared.put(generation.physicalName(), generation.schemaEpoch());
      }
    }
  }

  /** Empty if the definition does not fit its tables at all, which the guard reports. */
  private Optional<DocumentModel> bind(Generation generation) {
    try {
      return Optional.of(pools.snapshot(on -> mysql.bind(generation.definition(), on)));
    } catch (InvalidDefinitionException e) {
      return Optional.empty();
    }
  }

  /** Says whether the generation is outdated. */
  private boolean record(Generation generation, DocumentModel model) {
    String built = generation.mappings();
    if (built == null) {
      built =
          MappingChanges.asBuilt(physical.mappings(generation.physicalName()), model.mappings())
              .toString();
      generations.setBuiltWith(generation.id(), built);
    }
    String outdated = MappingChanges.describe(MappingChanges.between(built, model.mappings()));
    if (generation.mappings() == null || !Objects.equals(outdated, generation.outdated())) {
      generations.setOutdated(generation, outdated);
    }
    return outdated != null;
  }

  /** A generation that waits for a switch is the newer wish, so it is the one to be built again. */
  private void rebuildIfOutdated(SearchIndex index) {
    Optional<Generation> building = index.in(Generation.State.BUILDING);
    if (building.isPresent()) {
      building.filter(overtaken -> overtaken.outdated() != null).ifPresent(this::stopIfUnasked);
      return;
    }
    index
        .in(Generation.State.READY)
        .or(() -> index.in(Generation.State.SERVING))
        .filter(generation -> generation.outdated() != null && !generation.rebuildTried())
        .filter(generation -> jobs.holding(Reindexer.exclusion(index.name())).isEmpty())
        .ifPresent(this::rebuildUnlessRefused);
  }

  private void rebuildUnlessRefused(Generation outdated) {
    List<Object> key = List.of(outdated.physicalName(), outdated.schemaEpoch());
    Failures.Explained refusal = refusals.getIfPresent(key);
    if (refusal == null) {
      try {
        rebuild(outdated);
        return;
      } catch (BadInputException | InvalidDefinitionException e) {
        refusal =
            new Failures.Explained(
                "The mapping of generation %d no longer fits its tables: %s. No new one can be built: %s"
                    .formatted(outdated.id(), outdated.outdated(), Failures.describe(e)),
                e);
        refusals.put(key, refusal);
      }
    }
    throw refusal;
  }

  /** A build that somebody may be waiting for runs to its end, and is followed by another. */
  private void stopIfUnasked(Generation building) {
    lifecycle.change(
        building.index(),
        states -> {
          if (states.of(building.id()) == Generation.State.BUILDING) {
            reindexer.stopUnasked(building.index(), states, "its tables changed again");
          }
        });
  }

  private void rebuild(Generation outdated) {
    DocumentModel model = planner.validate(outdated.definition());
    boolean stillOutdated = record(outdated, model);
    if (!stillOutdated) {
      return;
    }
    try {
      var unused =
          reindexer.start(
              model,
              options(outdated),
              states -> {
                reindexer.requireIdle(outdated.index());
                if (states.of(outdated.id()) != outdated.state()
                    || (outdated.state() == Generation.State.SERVING
                        && states.any(Generation.State.READY))
                    || !generations.tryRebuild(outdated.id())) {
                  throw new Overtaken();
                }
                states.discardWaiting();
              });
      log.info(
          "Generation {} of index {} is built anew, since its tables have changed: {}",
          outdated.id(),
          outdated.index(),
          Failures.printable(String.valueOf(outdated.outdated())));
    } catch (Jobs.Busy | Overtaken e) {
      log.debug("Another job on index {} came first", outdated.index(), e);
    }
  }

  private BuildOptions options(Generation outdated) {
    if (outdated.state() == Generation.State.SERVING) {
      return BuildOptions.UNASKED;
    }
    Optional<Job> built = jobs.first(outdated, JobKind.REINDEX);
    return new BuildOptions(
        built.map(job -> SwitchMemo.of(job).manual()).orElse(true),
        built
            .filter(job -> aliases.foreign(job.index()).within(Foreign.allowedIn(job)))
            .isPresent(),
        built.map(Job::rate).orElse(0));
  }
}
