package io.searchsync.index;

import static java.util.Objects.requireNonNull;

import io.searchsync.base.Chore;
import io.searchsync.base.Failures;
import io.searchsync.base.Pause;
import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.config.DefinitionFolder;
import io.searchsync.control.AppliedDefinitions;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.Jobs;
import io.searchsync.control.SearchIndex;
import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.definition.DefinitionParser;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.search.SearchException;
import io.searchsync.source.TableLocked;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/**
 * Applies, at start-up, the files whose meaning their indices have never had. The meaning is
 * recorded in the transaction that applies it, so that happens once, whatever crashes and however
 * many instances start together, and an old file undoes no rollback and no newer definition.
 */
@Component
public class FileDefinitions implements Chore {
  private static final Logger log = LoggerFactory.getLogger(FileDefinitions.class);

  private final DefinitionFolder folder;
  private final Indices indices;
  private final AppliedDefinitions applied;
  private final Jobs jobs;
  private final Planner planner;
  private final Applier applier;
  private final Aliases aliases;
  private final IndexGuard guard;
  private final IgnoredFiles ignored;
  private final List<String> takeOver;

  /** Files whose tables were locked, each with its index's newest generation at that time. */
  private final Map<Definition, Optional<Long>> postponed = new ConcurrentHashMap<>();

  FileDefinitions(
      ConfigFile config,
      Indices indices,
      AppliedDefinitions applied,
      Jobs jobs,
      Planner planner,
      Applier applier,
      Aliases aliases,
      IndexGuard guard,
      IgnoredFiles ignored) {
    folder = new DefinitionFolder(config);
    this.indices = indices;
    this.applied = applied;
    this.jobs = jobs;
    this.planner = planner;
    this.applier = applier;
    this.aliases = aliases;
    this.guard = guard;
    this.ignored = ignored;
    takeOver = config.settings().reindex().takeOver();
  }

  /**
   * A file that is refused affects only its own index, whose status says why.
   *
   * @throws BadInputException if that leaves the service with nothing to do
   */
  public void apply() {
    guard.lookBeforeStart();
    // The first release kept no record of these.
    indices.refresh().all().stream()
        .flatMap(index -> index.generations().stream())
        .forEach(generation -> applied.add(generation.definition()));
    var problems = new TreeMap<String, String>();
    for (DefinitionFolder.Entry entry : folder.entries()) {
      try {
        applyIfNew(entry.read());
      } catch (InvalidDefinitionException | BadInputException e) {
        problems.put(entry.index(), requireNonNull(e.getMessage()));
      }
    }
    if (!problems.isEmpty()
        && postponed.isEmpty()
        && indices.refresh().all().stream().noneMatch(FileDefinitions::alive)) {
      throw new BadInputException(List.copyOf(problems.values()));
    }
    problems.keySet().stream().filter(DefinitionParser::isIndexName).forEach(indices::add);
    ignored.run();
    problems.putAll(ignored.byIndex());
    problems.values().forEach(problem -> log.warn("{}", Failures.printable(problem)));
  }

  @Override
  public String activity() {
    return "applying definitions whose tables were locked";
  }

  @Override
  public Duration rest() {
    return Duration.ofSeconds(2);
  }

  @Override
  public boolean onEveryInstance() {
    return true;
  }

  @Override
  public void run() {
    for (Definition definition : List.copyOf(postponed.keySet())) {
      // A definition that has come since is the newer wish.
      if (newestGeneration(definition).equals(postponed.remove(definition))) {
        try {
          applyIfNew(definition);
        } catch (InvalidDefinitionException | BadInputException e) {
          log.debug(
              "The status of index {} says why its file is not applied", definition.name(), e);
        } catch (RuntimeException outage) {
          postpone(definition);
          throw outage;
        }
      }
    }
  }

  private void postpone(Definition definition) {
    postponed.put(definition, newestGeneration(definition));
  }

  private Optional<Long> newestGeneration(Definition definition) {
    return indices.find(definition.name()).flatMap(SearchIndex::newest).map(Generation::id);
  }

  private static boolean alive(SearchIndex index) {
    return index.main().isPresent() || index.toRebuild() != null;
  }

  private boolean isNew(Definition definition) {
    return indices.find(definition.name()).filter(FileDefinitions::alive).isEmpty()
        || !applied.contains(definition);
  }

  private void applyIfNew(Definition definition) {
    try {
      if (isNew(definition)) {
        apply(validate(definition));
      }
    } catch (Conflict e) {
      indices.refresh();
      if (isNew(definition)) {
        throw new Failures.Explained(Failures.describe(e), e); // Start-up tries again.
      }
    } catch (InvalidDefinitionException | BadInputException e) {
      ignored.refused(definition, Failures.describe(e));
      throw e;
    } catch (RuntimeException e) {
      if (isOutage(e)) {
        throw e; // Start-up tries again.
      }
      String problem = "%s: %s".formatted(definition.file(), Failures.describe(e));
      if (e instanceof TableLocked) {
        postpone(definition);
        problem += " The file is applied once the table is free.";
      }
      ignored.refused(definition, problem);
      throw new BadInputException(problem);
    }
  }

  /** As opposed to what only this index meets, such as a block, or shards that no node may take. */
  private static boolean isOutage(Throwable failure) {
    if (failure instanceof SearchException refusal) {
      return !Set.of(400, 403, 500).contains(refusal.status());
    }
    return failure instanceof Pause.Stopped
        || failure instanceof DataAccessException
        || failure instanceof TransactionException
        || failure instanceof SQLTransientException
        || failure instanceof SQLRecoverableException
        || failure instanceof SQLNonTransientConnectionException
        || (failure.getCause() != null && isOutage(failure.getCause()));
  }

  private DocumentModel validate(Definition definition) {
    DocumentModel model = planner.validate(definition);
    Foreign foreign = aliases.foreign(definition.name());
    if (foreign.any() && !takeOver.contains(definition.name())) {
      throw new BadInputException(definition.file() + ": " + foreign.refusal());
    }
    return model;
  }

  private void apply(DocumentModel model) {
    String index = model.definition().name();
    jobs.holding(Reindexer.exclusion(index))
        .flatMap(job -> indices.lookUp(job.generation()))
        .ifPresent(aliases::settle);
    var unused =
        applier.carryOut(
            model,
            new BuildOptions(false, takeOver.contains(index), 0),
            states -> {
              boolean alive =
                  states.any(
                      Generation.State.BUILDING, Generation.State.READY, Generation.State.SERVING);
              if (alive && applied.contains(model.definition())) {
                throw new Conflict("Another instance has applied the file of " + index + ".");
              }
              supersede(index, states);
            });
  }

  /** The file is the newer wish, and nobody is there to answer a refusal at start-up. */
  private void supersede(String index, IndexStates states) {
    jobs.holding(Reindexer.exclusion(index))
        .ifPresent(
            job -> {
              log.info(
                  "Cancelling the {} job {}, since the file of index {} has changed",
                  job.kind(),
                  job.id(),
                  index);
              jobs.supersede(job.id());
            });
    states.supersede();
  }
}
