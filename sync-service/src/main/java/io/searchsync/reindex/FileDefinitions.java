package io.searchsync.reindex;

import io.searchsync.config.BadInputException;
import io.searchsync.config.Settings;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.job.Jobs;
import io.searchsync.runtime.Failures;
import io.searchsync.runtime.Hashes;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.document.DocumentModel;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Applies, at start-up, the files whose meaning differs from what was last applied from them. The
 * meaning is recorded in the transaction that applies it, so that happens once, whatever crashes
 * and however many instances start together.
 */
@Component
public class FileDefinitions {
  private static final Logger log = LoggerFactory.getLogger(FileDefinitions.class);

  private final Indices indices;
  private final Jobs jobs;
  private final Planner planner;
  private final Applier applier;
  private final Aliases aliases;
  private final List<String> takeOver;

  FileDefinitions(
      Indices indices,
      Jobs jobs,
      Planner planner,
      Applier applier,
      Aliases aliases,
      Settings settings) {
    this.indices = indices;
    this.jobs = jobs;
    this.planner = planner;
    this.applier = applier;
    this.aliases = aliases;
    takeOver = settings.reindex().takeOver();
  }

  public void apply(List<Definition> definitions) {
    indices.refresh();
    // Nothing is started if any is wrong.
    List<DocumentModel> changed =
        definitions.stream().filter(this::changed).map(this::validate).toList();
    for (DocumentModel model : changed) {
      try {
        apply(model);
      } catch (Conflict e) {
        indices.refresh();
        if (changed(model.definition())) {
          throw new Failures.Explained(Failures.describe(e), e); // Start-up tries again.
        }
      }
    }
  }

  private DocumentModel validate(Definition definition) {
    DocumentModel model = planner.validate(definition);
    Foreign foreign = aliases.foreign(definition.name());
    if (foreign.any() && !takeOver.contains(definition.name()) && !underWay(model)) {
      throw new BadInputException(definition.file() + ": " + foreign.refusal());
    }
    return model;
  }

  /** The operator has applied it already, and a restart must not overrule their manual switch. */
  private boolean underWay(DocumentModel model) {
    return applier.building(model).isPresent()
        || indices
            .find(model.definition().name())
            .flatMap(index -> index.in(Generation.State.READY))
            .filter(ready -> new Changes(ready, model).all().isEmpty())
            .isPresent();
  }

  private void apply(DocumentModel model) {
    String index = model.definition().name();
    String meaning = hash(model.definition());
    if (underWay(model)) {
      var unused = indices.setFileMeaning(index, meaning);
      return;
    }
    jobs.holding(Reindexer.slot(index))
        .flatMap(job -> indices.lookUp(job.generation()))
        .ifPresent(aliases::settle);
    var unused =
        applier.carryOut(
            model,
            new Options(false, takeOver.contains(index), 0),
            states -> {
              boolean alive =
                  states.values().stream()
                      .anyMatch(
                          state ->
                              state != Generation.State.RETIRED
                                  && state != Generation.State.PREVIOUS);
              if (!indices.setFileMeaning(index, meaning) && alive) {
                throw new Conflict("Another instance has applied the file of " + index + ".");
              }
              supersede(index, states);
            });
  }

  /** The file is the newer wish, and nobody is there to answer a refusal at start-up. */
  private void supersede(String index, Map<Long, Generation.State> states) {
    jobs.holding(Reindexer.slot(index))
        .ifPresent(
            job -> {
              log.info(
                  "Cancelling the {} job {}, since the file of index {} has changed",
                  job.kind(),
                  job.id(),
                  index);
              jobs.supersede(job.id());
            });
    states.forEach(
        (id, state) -> {
          if (state == Generation.State.BUILDING || state == Generation.State.READY) {
            indices.setState(id, Generation.State.RETIRED, "the definition's file changed");
          }
        });
  }

  private boolean changed(Definition definition) {
    return indices
        .find(definition.name())
        .filter(index -> index.main().isPresent() && hash(definition).equals(index.fileMeaning()))
        .isEmpty();
  }

  private static String hash(Definition definition) {
    return HexFormat.of().formatHex(Hashes.sha256(definition.meaning()));
  }
}
