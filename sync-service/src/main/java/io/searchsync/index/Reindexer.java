package io.searchsync.index;

import io.searchsync.control.ControlSchema;
import io.searchsync.control.Indices;
import io.searchsync.control.Job;
import io.searchsync.control.JobKind;
import io.searchsync.control.Jobs;
import io.searchsync.schema.definition.Definition;
import io.searchsync.schema.document.DocumentModel;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.SearchException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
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

  private final Planner planner;
  private final Lifecycle lifecycle;
  private final ControlSchema control;
  private final Indices indices;
  private final Jobs jobs;
  private final PhysicalIndices physical;
  private final Aliases aliases;

  Reindexer(
      Planner planner,
      ControlSchema control,
      Indices indices,
      Jobs jobs,
      PhysicalIndices physical,
      Aliases aliases,
      Lifecycle lifecycle) {
    this.lifecycle = lifecycle;
    this.planner = planner;
    this.control = control;
    this.indices = indices;
    this.jobs = jobs;
    this.physical = physical;
    this.aliases = aliases;
  }

  /** Held by whichever job may move the index's alias. */
  static String exclusion(String index) {
    return JobKind.REINDEX + ":" + index;
  }

  void requireIdle(String index) {
    jobs.holding(exclusion(index))
        .ifPresent(
            job -> {
              throw new Jobs.Busy(job);
            });
  }

  /** As {@link #requireIdle}, but a build that nobody asked for is in nobody's way. */
  void requireFree(String index) {
    if (unasked(index).isEmpty()) {
      requireIdle(index);
    }
  }

  private Optional<Job> unasked(String index) {
    return jobs.holding(exclusion(index)).filter(Reindexer::isUnasked);
  }

  static boolean isUnasked(Job job) {
    return SwitchMemo.of(job).unasked();
  }

  /** Frees the exclusion for a definition that was asked for, or throws. */
  void makeWay(String index, IndexStates states) {
    stopUnasked(index, states, "another was asked for");
    requireIdle(index);
  }

  void stopUnasked(String index, IndexStates states, String reason) {
    unasked(index)
        .ifPresent(
            job -> {
              jobs.supersede(job.id());
              states.abandon(job.generation(), reason);
            });
  }

  /**
   * Builds the index again from the definition that it has.
   *
   * @throws Jobs.Busy if it is being reindexed already
   */
  public Job reindex(String index, BuildOptions options) {
    Definition definition = indices.refresh().requireMain(index).definition();
    requireFree(index);
    return start(planner.validate(definition), options, IndexStates::discardWaiting);
  }

  /**
   * @param underLock given the generations' states in the transaction that starts the job; if it
   *     throws, nothing is started
   */
  Job start(DocumentModel model, BuildOptions options, Consumer<IndexStates> underLock) {
    String index = model.definition().name();
    Foreign foreign = aliases.foreign(index);
    if (foreign.any() && !options.takeOver()) {
      throw new Conflict(foreign.refusal());
    }
    PhysicalIndices.Created created = create(model);
    String name = created.name();
    var memo = new SwitchMemo(options.manualSwitch(), options.unasked(), false, foreign.names());
    Job job;
    try {
      job =
          lifecycle.begin(
              model,
              created,
              underLock.andThen(states -> makeWay(index, states)),
              generation -> {
                long id =
                    jobs.start(
                            new Job.Request(
                                index, generation, JobKind.REINDEX, exclusion(index), memo))
                        .id();
                jobs.setRate(id, options.rate());
                return jobs.find(id).orElseThrow();
              });
    } catch (Jobs.Busy | Conflict e) {
      physical.drop(name); // After any other failure the commit may have gone through.
      throw e;
    }
    log.info("Building generation {} of index {} as {}", job.generation(), index, name);
    if (foreign.any()) {
      log.warn("{} {}", foreign.finding(), foreign.consequence());
    }
    return job;
  }

  private PhysicalIndices.Created create(DocumentModel model) {
    String separator = "-";
    while (true) {
      String name =
          aliases.physicalPrefix(model.definition().name())
              + separator
              + STAMP.format(Instant.now());
      try {
        return physical.createForLoad(name, model, control.installation());
      } catch (SearchException e) {
        if (e.isNameOfDataStreams() && separator.equals("-")) {
          separator = "_"; // Elasticsearch keeps logs-*-* and metrics-*-* for its data streams.
        } else if (!e.type().equals("resource_already_exists_exception")) {
          throw Refusals.explain(e, model.definition());
        }
      }
    }
  }
}
