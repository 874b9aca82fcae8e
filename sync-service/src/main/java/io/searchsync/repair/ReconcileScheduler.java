package io.searchsync.repair;

import io.searchsync.base.Chore;
import io.searchsync.base.Failures;
import io.searchsync.config.ReconcileSettings;
import io.searchsync.config.Settings;
import io.searchsync.control.Debts;
import io.searchsync.control.Generation;
import io.searchsync.control.Indices;
import io.searchsync.control.Job;
import io.searchsync.control.Jobs;
import io.searchsync.control.Passes;
import io.searchsync.control.SearchIndex;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Starts the passes that nobody asks for: those that are owed, and those that the schedule calls
 * for.
 */
@Component
class ReconcileScheduler implements Chore {
  private static final Logger log = LoggerFactory.getLogger(ReconcileScheduler.class);
  private static final Duration TIDYING = Duration.ofMinutes(1);

  private final Indices indices;
  private final Debts debts;
  private final Jobs jobs;
  private final Passes passes;
  private final ReconcileJob reconcile;
  private final ReconcileSettings settings;
  private Instant nextTidying = Instant.MIN;

  ReconcileScheduler(
      Indices indices,
      Debts debts,
      Jobs jobs,
      Passes passes,
      ReconcileJob reconcile,
      Settings settings) {
    this.indices = indices;
    this.debts = debts;
    this.jobs = jobs;
    this.passes = passes;
    this.reconcile = reconcile;
    this.settings = settings.reconcile();
  }

  @Override
  public String activity() {
    return "starting reconciles";
  }

  @Override
  public Duration rest() {
    return Duration.ofMillis(250);
  }

  @Override
  public void run() {
    if (nextTidying.equals(Instant.MIN)) {
      settings.schedules().keySet().stream()
          .filter(index -> indices.find(index).isEmpty())
          .forEach(
              index ->
                  log.warn(
                      "searchsync.reconcile.schedules names {}, and there is no such index.",
                      Failures.printable(index)));
    }
    if (Instant.now().isAfter(nextTidying)) {
      nextTidying = Instant.now().plus(TIDYING);
      passes.forgetEnded();
    }
    startDue();
  }

  private void startDue() {
    // In this order, a pass that ends between the reads counts as running, and not as due.
    List<SearchIndex> known = List.copyOf(indices.all());
    Set<Long> busy =
        jobs.running().stream()
            .filter(ReconcileJob::repairs)
            .map(Job::generation)
            .collect(Collectors.toSet());
    Map<Long, String> owed =
        debts.unpaid().stream()
            .collect(Collectors.toMap(Debts.Debt::generation, Debts.Debt::reason));
    Map<Long, Passes.History> histories = passes.histories();
    for (SearchIndex index : known) {
      for (Generation generation : index.current()) {
        Passes.History history = histories.get(generation.id());
        if (history == null
            || index.paused()
            || busy.contains(generation.id())
            || generation.state() == Generation.State.BUILDING) {
          continue;
        }
        String debt = owed.get(generation.id());
        if (debt != null && !history.resting()) {
          reconcile.request(generation, true, debt);
        } else if (generation.state() == Generation.State.SERVING && due(index, history)) {
          reconcile.request(generation, true, "schedule");
        }
      }
    }
  }

  private boolean due(SearchIndex index, Passes.History history) {
    return settings
        .of(index.name())
        .after(history.dueFrom())
        .filter(time -> !time.isAfter(history.now()))
        .isPresent();
  }
}
