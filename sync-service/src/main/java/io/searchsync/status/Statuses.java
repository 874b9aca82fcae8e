package io.searchsync.status;

import io.searchsync.base.Pause;
import io.searchsync.base.Threads;
import io.searchsync.config.Settings;
import io.searchsync.control.DeadLetters;
import io.searchsync.control.Debts;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.Job;
import io.searchsync.control.Jobs;
import io.searchsync.control.SearchIndex;
import io.searchsync.index.IgnoredFiles;
import io.searchsync.job.JobView;
import io.searchsync.search.PhysicalIndices;
import io.searchsync.search.SearchException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** An index's condition, with the figures that the servers can give right now. */
@Component
public class Statuses {
  private static final Logger log = LoggerFactory.getLogger(Statuses.class);

  /** A server that has just gone quiet must not hang the call that would say so. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final Indices indices;
  private final Heartbeat heartbeat;
  private final Conditions conditions;
  private final PhysicalIndices physical;
  private final DeadLetters deadLetters;
  private final Debts debts;
  private final Jobs jobs;
  private final IgnoredFiles files;
  private final LaneMonitor lanes;
  private final Lags lags;
  private final SourceWatch servers;
  private final String stateProbe;
  private final JoinWarnings joins;
  private final ExecutorService askers = Executors.newCachedThreadPool(Threads.named("status"));

  Statuses(
      Indices indices,
      Heartbeat heartbeat,
      Conditions conditions,
      PhysicalIndices physical,
      DeadLetters deadLetters,
      Debts debts,
      Jobs jobs,
      IgnoredFiles files,
      LaneMonitor lanes,
      JoinWarnings joins,
      Lags lags,
      SourceWatch servers,
      Settings settings) {
    this.servers = servers;
    stateProbe = settings.state().apart() ? Probes.STATE : Probes.MYSQL;
    this.lanes = lanes;
    this.joins = joins;
    this.lags = lags;
    this.indices = indices;
    this.heartbeat = heartbeat;
    this.conditions = conditions;
    this.physical = physical;
    this.deadLetters = deadLetters;
    this.debts = debts;
    this.jobs = jobs;
    this.files = files;
  }

  private record Stored(
      List<SearchIndex> indices,
      Map<Long, Long> deadLetters,
      List<Debts.Debt> debts,
      List<Job> jobs) {}

  /** Of the first {@code limit} indices that match, in order of name. */
  public List<IndexStatus> of(Predicate<String> names, int limit) {
    Supplier<List<SearchIndex>> chosen =
        () ->
            indices.all().stream().filter(index -> names.test(index.name())).limit(limit).toList();
    Stored stored =
        ask(
                stateProbe,
                () -> {
                  heartbeat.refresh();
                  files.run();
                  List<SearchIndex> fresh = chosen.get();
                  return new Stored(
                      fresh,
                      perMain(fresh, main -> deadLetters.count(main.id())),
                      debts.unpaid(),
                      jobs.running());
                })
            .orElseGet(() -> new Stored(chosen.get(), Map.of(), List.of(), List.of()));
    var unused = ask(Probes.KAFKA, lanes::refresh);
    Map<Long, Long> documents =
        ask(
                Probes.ELASTICSEARCH,
                () -> perMain(stored.indices(), main -> physical.count(main.physicalName())))
            .orElse(Map.of());
    return stored.indices().stream().map(index -> assemble(index, stored, documents)).toList();
  }

  private IndexStatus assemble(SearchIndex index, Stored stored, Map<Long, Long> documents) {
    Conditions.Condition condition = conditions.of(index);
    long main = index.main().map(Generation::id).orElse(0L);
    return new IndexStatus(
        index.name(),
        condition.state(),
        condition.reason(),
        documents.get(main),
        condition.lagMillis(),
        condition.captureLagMillis(),
        index.main().map(lags::waiting).orElse(0L),
        stored.deadLetters().get(main),
        index.main().map(Generation::deadLettersOverflowed).orElse(false),
        stored.debts().stream()
            .filter(debt -> debt.generation() == main)
            .map(Debts.Debt::reason)
            .findFirst()
            .orElse(null),
        conditions.ignoredFile(index).orElse(null),
        index.current().stream().flatMap(each -> joins.of(each).stream()).distinct().toList(),
        servers.servers(),
        index.generations().stream()
            .map(
                generation ->
                    new IndexStatus.GenerationStatus(
                        generation.id(),
                        generation.physicalName(),
                        generation.state(),
                        generation.reason(),
                        generation.current() ? generation.outdated() : null,
                        generation.createdAt(),
                        generation.stateSince()))
            .toList(),
        stored.jobs().stream()
            .filter(job -> job.index().equals(index.name()))
            .map(JobView::of)
            .toList());
  }

  private static Map<Long, Long> perMain(
      List<SearchIndex> chosen, Function<Generation, Long> figure) {
    var figures = new HashMap<Long, Long>();
    for (Generation main : chosen.stream().flatMap(index -> index.main().stream()).toList()) {
      try {
        figures.put(main.id(), figure.apply(main));
      } catch (SearchException e) {
        if (e.status() == 0) {
          throw e; // No answer at all, rather than one index that is closed or gone.
        }
      }
    }
    return figures;
  }

  private <T> Optional<T> ask(String probe, Callable<T> question) {
    if (conditions.unreachable(probe)) {
      return Optional.empty();
    }
    try {
      return Optional.of(askers.submit(question).get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS));
    } catch (ExecutionException | TimeoutException e) {
      log.debug("No answer in {}", probe, e);
      return Optional.empty();
    } catch (InterruptedException e) {
      throw new Pause.Stopped(e);
    }
  }
}
