package io.searchsync.index;

import static java.util.Objects.requireNonNull;

import io.searchsync.base.Cure;
import io.searchsync.config.BadInputException;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.Job;
import io.searchsync.control.JobKind;
import io.searchsync.control.Jobs;
import io.searchsync.control.SearchIndex;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.definition.NamedJoins;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.search.SearchCluster;
import io.searchsync.search.SearchException;
import io.searchsync.source.JoinIndexes;
import io.searchsync.source.Mysql;
import io.searchsync.source.Pools;
import io.searchsync.source.ScanReplica;
import io.searchsync.source.Scans;
import io.searchsync.source.ServerChecks;
import io.searchsync.source.ServerStatus;
import io.searchsync.trial.Sample;
import io.searchsync.trial.Trial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Says what applying a definition would do, and changes nothing. */
@Component
public class Planner {
  private final Mysql mysql;
  private final Pools pools;
  private final Scans scans;
  private final ScanReplica replica;
  private final ServerChecks checks;
  private final Indices indices;
  private final Jobs jobs;
  private final Aliases aliases;
  private final SearchCluster cluster;
  private final InPlace inPlace;
  private final AliasNames aliasNames;

  Planner(
      Mysql mysql,
      Pools pools,
      ServerChecks checks,
      Indices indices,
      Jobs jobs,
      Aliases aliases,
      SearchCluster cluster,
      Scans scans,
      ScanReplica replica,
      InPlace inPlace,
      AliasNames aliasNames) {
    this.aliasNames = aliasNames;
    this.inPlace = inPlace;
    this.replica = replica;
    this.scans = scans;
    this.mysql = mysql;
    this.pools = pools;
    this.checks = checks;
    this.indices = indices;
    this.jobs = jobs;
    this.aliases = aliases;
    this.cluster = cluster;
  }

  private record Tried(DocumentModel model, List<String> warnings) {}

  /**
   * Binds a definition to the live tables and tries it on the cluster. Refuses one that could not
   * be built or kept in step.
   */
  DocumentModel validate(Definition definition) {
    return tryOut(definition).model();
  }

  private Tried tryOut(Definition definition) {
    Definition inheriting = withInheritedNames(definition);
    DocumentModel model =
        pools.snapshot(
            connection -> {
              DocumentModel bound = mysql.bind(inheriting, connection);
              refuseIfAny(checks.problems(connection, bound));
              return bound;
            });
    refuseIfAny(replica.problems(model));
    refuseIfAny(aliasNames.problems(definition));
    Sample sample = scans.glance(connection -> Sample.read(connection, model));
    Trial.Outcome outcome = Trial.of(cluster, sample);
    refuseIfAny(outcome.problems());
    return new Tried(sample.model(), outcome.warnings());
  }

  /** A name that has meant a join goes on doing so, though a column may have got it since. */
  private Definition withInheritedNames(Definition definition) {
    return indices
        .refresh()
        .find(definition.name())
        .flatMap(index -> index.main().or(index::newest))
        .filter(unused -> !definition.namedJoins().complete())
        .map(
            generation ->
                definition.with(
                    new NamedJoins(generation.definition().namedJoins().paths(), false)))
        .orElse(definition);
  }

  private static void refuseIfAny(List<String> problems) {
    if (!problems.isEmpty()) {
      throw new BadInputException(problems);
    }
  }

  public Plan plan(Definition definition, BuildOptions options) {
    Tried tried = tryOut(definition);
    return plan(tried.model(), options, tried.warnings());
  }

  Plan plan(DocumentModel model, BuildOptions options) {
    return plan(model, options, List.of());
  }

  private Plan plan(DocumentModel model, BuildOptions options, List<String> fromTrial) {
    String name = model.definition().name();
    Optional<SearchIndex> index = indices.refresh().find(name);
    Optional<Generation> serving = index.flatMap(found -> found.in(Generation.State.SERVING));
    Optional<Changes> changes = serving.map(generation -> new Changes(generation, model));
    Foreign foreign = aliases.foreign(name);
    Plan.Action action =
        changes
            .map(found -> foreign.any() ? Plan.Action.REINDEX : found.action())
            .orElse(Plan.Action.CREATE);
    var warnings = new ArrayList<>(fromTrial);
    boolean couldBeInPlace =
        action == Plan.Action.REINDEX
            && canSpareBuild(serving.orElseThrow(), model, changes.orElseThrow(), foreign, options);
    if (couldBeInPlace && options.inPlace()) {
      action = Plan.Action.IN_PLACE;
      warnings.add(
          "A change in place cannot be rolled back, and searches find old and new documents until its pass ends.");
      if (InPlace.closes(changes.orElseThrow())) {
        warnings.add(
            "The index is closed for a moment to take its new search analyzers. Searches fail meanwhile.");
      }
    }
    if (foreign.any()) {
      warnings.add(
          options.takeOver() ? foreign.finding() + " " + foreign.consequence() : foreign.refusal());
    }
    jobs.holding(Reindexer.exclusion(name))
        .filter(job -> !Reindexer.isUnasked(job))
        .ifPresent(job -> warnings.add(new Jobs.Busy(job).getMessage()));
    warnings.addAll(JoinIndexes.missing(model));
    List<Plan.Change> all = changes.map(Changes::all).orElse(List.of());
    if (action == Plan.Action.NONE || action == Plan.Action.SETTINGS) {
      return new Plan(name, action, false, all, 0, 0L, warnings);
    }
    index
        .flatMap(found -> found.in(Generation.State.READY))
        .ifPresent(
            ready ->
                warnings.add(
                    "Generation %d, which waits for a switch, %s."
                        .formatted(
                            ready.id(),
                            options.inPlace() && serving.isPresent()
                                ? "keeps its own definition, so a switch would undo this"
                                : "is discarded")));
    if (index.filter(SearchIndex::paused).isPresent()) {
      warnings.add("The index is paused, so nothing is loaded until it is resumed.");
    }
    replica.standing().map(ServerStatus::problem).ifPresent(warnings::add);
    long documents = scans.glance(model.ranges()::estimate);
    return new Plan(
        name,
        action,
        couldBeInPlace && !options.inPlace(),
        all,
        documents,
        seconds(name, documents, options.rate()),
        warnings);
  }

  /**
   * @throws Conflict if that was asked for, and cannot be done
   */
  private boolean canSpareBuild(
      Generation serving,
      DocumentModel model,
      Changes changes,
      Foreign foreign,
      BuildOptions options) {
    Optional<String> obstacle;
    try {
      obstacle =
          foreign.any()
              ? Optional.of("its name leads to another index")
              : inPlace.obstacle(serving, model, changes);
    } catch (SearchException e) {
      if (options.inPlace()) {
        throw e;
      }
      return false; // A blocked or missing index is often why another is built.
    }
    if (obstacle.isPresent() && options.inPlace()) {
      throw new Conflict(
          "%s: this cannot be applied in place, since %s. Apply it without %s, which builds a new generation."
              .formatted(model.definition().file(), obstacle.get(), Cure.IN_PLACE));
    }
    return obstacle.isEmpty();
  }

  /**
   * By the pace of the last build that ran freely. A rate holds for loading and verifying alike.
   */
  private @Nullable Long seconds(String index, long documents, int rate) {
    Stream<Double> byHistory =
        jobs.page(index, null, JobKind.REINDEX, Job.State.SUCCEEDED, Long.MAX_VALUE, 10).stream()
            .filter(job -> job.rate() == 0 && job.total() > 0)
            .limit(1)
            .map(
                job ->
                    Duration.between(job.startedAt(), requireNonNull(job.finishedAt())).toMillis()
                        / 1000.0
                        * documents
                        / job.total());
    return Stream.concat(byHistory, rate > 0 ? Stream.of(2.0 * documents / rate) : Stream.empty())
        .max(Comparator.naturalOrder())
        .map(seconds -> (long) Math.ceil(seconds))
        .orElse(null);
  }
}
