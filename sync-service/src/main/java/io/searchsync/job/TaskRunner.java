package io.searchsync.job;

import static java.util.Objects.requireNonNull;

import io.searchsync.base.Holdups;
import io.searchsync.base.Loop;
import io.searchsync.base.Pause;
import io.searchsync.config.Settings;
import io.searchsync.control.Generation;
import io.searchsync.control.GenerationGone;
import io.searchsync.control.Indices;
import io.searchsync.control.Jobs;
import io.searchsync.control.Task;
import io.searchsync.control.TaskKind;
import io.searchsync.control.Tasks;
import io.searchsync.source.Pools;
import io.searchsync.source.Scans;
import io.searchsync.source.Timeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** This instance's workers on the tasks lane. */
@Component
public class TaskRunner {

  private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);

  private final Tasks tasks;
  private final TaskOutcomes outcomes;
  private final TaskClaims claims;
  private final Jobs jobs;
  private final Indices indices;
  private final Pools pools;
  private final Timeline timeline;
  private final Pace pace;
  private final TaskHoldups holdups;
  private final Map<TaskKind, TaskHandler> handlers;
  private final List<Loop> workers = new ArrayList<>();

  TaskRunner(
      Tasks tasks,
      TaskClaims claims,
      Jobs jobs,
      Indices indices,
      Pools pools,
      Timeline timeline,
      Pace pace,
      Holdups holdups,
      Settings settings,
      List<TaskHandler> handlers,
      TaskOutcomes outcomes) {
    this.outcomes = outcomes;
    this.tasks = tasks;
    this.claims = claims;
    this.jobs = jobs;
    this.indices = indices;
    this.pools = pools;
    this.timeline = timeline;
    this.pace = pace;
    this.holdups = new TaskHoldups(holdups);
    this.handlers =
        handlers.stream().collect(Collectors.toMap(TaskHandler::kind, handler -> handler));
    // One more than the requests in flight, which reads while the others wait for the cluster.
    for (int i = 0; i <= settings.write().inFlight(); i++) {
      int number = i;
      workers.add(
          new Loop(
              "task-" + i,
              Duration.ofSeconds(1),
              holdups.reporting("taking tasks", () -> work(number))));
    }
    tasks.added().listen(() -> workers.forEach(Loop::wake));
  }

  public void start() {
    workers.forEach(Loop::start);
  }

  private void work(int number) {
    holdups.forgetMended(tasks::failing);
    if (number > 0 && pace.yielding()) {
      return;
    }
    Optional<TaskClaims.Claim> claim = claims.claim();
    if (claim.isPresent()) {
      // There may be more, which another instance added without a signal.
      workers.get((number + 1) % workers.size()).wake();
      pools.whileWanted(() -> wanted(claim.get().task()), () -> takeTurn(claim.get()));
      workers.get(number).wake();
    } else if (number == 0 && tasks.any()) {
      Pause.millis(50);
      workers.get(number).wake();
    }
  }

  private boolean wanted(Task task) {
    return indices.lookUp(task.generation()).filter(Generation::current).isPresent()
        && (task.job() == null || jobs.wanted(task.job()));
  }

  private void takeTurn(TaskClaims.Claim claim) {
    Task task = claim.task();
    Duration delay = AFTER_FAILURE;
    RuntimeException failure = null;
    try {
      delay = steps(task, claim.rate());
    } catch (Scans.Paused e) {
      delay = Scans.Paused.FOR;
    } catch (GenerationGone e) {
      outcomes.store(task, TaskHandler.Outcome.finished(0));
    } catch (RuntimeException e) {
      failure = e;
    } finally {
      claims.release(task, delay, failure != null);
    }
    // Only now, or another worker could take the row's old mark for a sign that it is mended.
    if (failure == null) {
      holdups.succeeded(task);
    } else {
      holdups.failed(task, failure);
    }
  }

  /**
   * A job's steps are stored together, since that costs a good part of what a page does. Work that
   * changes caused is awaited, so a crash must not set it back.
   */
  private Duration steps(Task task, int rate) {
    TaskHandler handler = requireNonNull(handlers.get(task.kind()));
    long deadline = System.nanoTime() + Turns.LENGTH.toNanos();
    long tick = timeline.tick();
    TaskHandler.Outcome unstored = null;
    try {
      for (Task rest = task; ; ) {
        TaskHandler.Outcome step = handler.step(rest, pace.pageSize(rate), tick);
        unstored = unstored == null ? step : unstored.then(step);
        if (step.next() == null
            || rate > 0
            || !step.delay().isZero()
            || System.nanoTime() - deadline > 0) {
          return step.delay();
        }
        rest = task.at(step.next());
        if (task.job() == null) {
          boolean ours = outcomes.store(task, unstored);
          unstored = null;
          if (!ours) {
            return Duration.ZERO;
          }
        }
      }
    } finally {
      if (unstored != null) {
        outcomes.store(task, unstored);
      }
    }
  }

  public void stop() {
    Loop.closeAll(workers);
  }
}
