package io.searchsync.reindex;

import io.searchsync.config.BadInputException;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Indices;
import io.searchsync.job.Job;
import io.searchsync.job.Jobs;
import io.searchsync.runtime.Json;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.SearchException;
import io.searchsync.source.Mysql;
import io.searchsync.source.Pools;
import io.searchsync.source.ServerChecks;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Starts a new generation of an index. */
@Component
public class Reindexer {
  /** Part of each physical name, so that no name is used twice. */
  static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("yyyyMMdd't'HHmmssSSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  private static final Logger log = LoggerFactory.getLogger(Reindexer.class);

  private final Mysql mysql;
  private final Pools pools;
  private final ServerChecks checks;
  private final ControlSchema control;
  private final Indices indices;
  private final Jobs jobs;
  private final PhysicalIndices physical;
  private final Aliases aliases;

  Reindexer(
      Mysql mysql,
      Pools pools,
      ServerChecks checks,
      ControlSchema control,
      Indices indices,
      Jobs jobs,
      PhysicalIndices physical,
      Aliases aliases) {
    this.mysql = mysql;
    this.pools = pools;
    this.checks = checks;
    this.control = control;
    this.indices = indices;
    this.jobs = jobs;
    this.physical = physical;
    this.aliases = aliases;
  }

  static String slot(String index) {
    return ReindexJob.KIND + ":" + index;
  }

  /** Binds a definition to the live tables, and refuses one that could not be kept in step. */
  DocumentModel validate(Definition definition) {
    return pools.snapshot(
        connection -> {
          DocumentModel model = mysql.bind(definition, connection);
          List<String> problems = checks.problems(connection, model);
          if (!problems.isEmpty()) {
            throw new BadInputException(problems);
          }
          return model;
        });
  }

  /**
   * @throws Jobs.SlotTaken if the index is being reindexed already
   */
  public Job start(Definition definition) {
    String index = definition.name();
    DocumentModel model = validate(definition);
    List<String> foreign = aliases.foreign(index);
    if (!foreign.isEmpty()) {
      throw new BadInputException(
          "The name %s already leads to %s, which searchsync did not create. Choose another name."
              .formatted(index, String.join(", ", foreign)));
    }
    // The physical index comes first: a write to a missing one would create it with guessed
    // mappings.
    String name = aliases.physicalPrefix(index) + STAMP.format(Instant.now());
    create(name, model);
    String uuid = physical.uuid(name).orElseThrow();
    Job job;
    try {
      job =
          control.transaction(
              () ->
                  jobs.start(
                      new Job.Request(
                          index,
                          indices.addGeneration(model, name, uuid),
                          ReindexJob.KIND,
                          slot(index),
                          Json.object())));
    } catch (Jobs.SlotTaken e) {
      physical.drop(name);
      throw e;
    }
    log.info("Building generation {} of index {} as {}", job.generation(), index, name);
    indices.refresh();
    return job;
  }

  private void create(String name, DocumentModel model) {
    try {
      physical.createForLoad(name, model, control.installation());
    } catch (SearchException e) {
      if (e.status() == 400 || e.type().equals("security_exception")) {
        throw new BadInputException(
            "Index %s cannot be created. %s. Mend its definition's settings or mappings, or the account's privileges."
                .formatted(model.definition().name(), e.getMessage()));
      }
      throw e;
    }
  }
}
