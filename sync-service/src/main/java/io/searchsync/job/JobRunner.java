package io.searchsync.job;

import static java.util.Objects.requireNonNull;

import io.searchsync.base.Failures;
import io.searchsync.base.Holdups;
import io.searchsync.base.Loop;
import io.searchsync.base.Pause;
import io.searchsync.base.Threads;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.GenerationGone;
import io.searchsync.control.Indices;
import io.searchsync.control.Instances;
import io.searchsync.control.Job;
import io.searchsync.control.JobKind;
import io.searchsync.control.Jobs;
import io.searchsync.control.Tasks;
import io.searchsync.source.Pools;
import io.searchsync.source.Scans;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Takes up jobs that no live instance owns, each on a thread of its own. */
@Component
public class JobRunner {
  private static final Logger log = LoggerFactory.getLogger(JobRunner.class);

  /** A retry first repeats what worked before, which is no sign that its holdup is over. */
  private static final Duration PROBATION = Duration.ofSeconds(3);

  private final ControlSchema control;
  private final Instances instances;
  private final Jobs jobs;
  private final Tasks tasks;
  private final Indices indices;
  private final Pools pools;
  private final Holdups holdups;
  private final Map<JobKind, JobHandler> handlers;
  private final Set<Long> running = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("job"));
  private final Loop loop;

  JobRunner(
      ControlSchema control,
      Jobs jobs,
      Tasks tasks,
      Indices indices,
      Pools pools,
      Holdups holdups,
      List<JobHandler> handlers,
      Instances instances) {
    this.instances = instances;
    this.control = control;
    this.jobs = jobs;
    this.tasks = tasks;
    this.indices = indices;
    this.pools = pools;
    this.holdups = holdups;
    this.handlers =
        handlers.stream().collect(Collectors.toMap(JobHandler::kind, handler -> handler));
    loop =
        new Loop(
            "job-claimer", Duration.ofSeconds(1), holdups.reporting("taking up jobs", this::claim));
    jobs.added().listen(loop::wake);
  }

  public void start() {
    loop.start();
  }

  private void claim() {
    for (long id : jobs.claimable()) {
      if (!running.contains(id) && jobs.claim(id)) {
        Job job = jobs.find(id).orElseThrow();
        running.add(id);
        threads.execute(() -> drive(job));
      }
    }
  }

  private void drive(Job job) {
    String activity = job.kind() + " job " + job.id();
    Runnable clearHoldup = () -> holdups.clear(job.generation(), activity);
    try {
      for (int failures = 1; !Thread.currentThread().isInterrupted(); failures++) {
        long provenAt = System.nanoTime() + PROBATION.toNanos();
        Runnable onProgress =
            () -> {
              if (System.nanoTime() - provenAt > 0) {
                clearHoldup.run();
              }
            };
        try {
          runToEnd(job, new RunningJob(job.id(), control, jobs, tasks, onProgress, instances));
          return;
        } catch (RunningJob.Lost | Pause.Stopped e) {
          return;
        } catch (Scans.Paused e) {
          clearHoldup.run();
          Pause.millis(Scans.Paused.FOR.toMillis());
        } catch (RuntimeException e) {
          holdups.report(job.generation(), activity, e);
          Pause.millis(Pause.backoffMillis(failures));
        }
      }
    } catch (Pause.Stopped e) {
      // Whoever takes the job up goes on from its step.
    } finally {
      clearHoldup.run();
      holdups.clear(job.generation(), TaskHoldups.ofJob(job.id()));
      running.remove(job.id());
    }
  }

  private void runToEnd(Job job, RunningJob handle) {
    JobHandler handler = requireNonNull(handlers.get(job.kind()));
    try {
      handle.stillWanted();
      pools.whileWanted(() -> jobs.wanted(job.id()), () -> handler.run(handle));
      jobs.finish(job.id(), Job.State.SUCCEEDED, null);
    } catch (RunningJob.Cancelled e) {
      handler.abandon(job, "its job was cancelled");
      jobs.finish(job.id(), Job.State.CANCELLED, null);
    } catch (JobFailed | GenerationGone e) {
      String reason =
          indices
              .refresh()
              .generation(job.generation())
              .filter(generation -> e instanceof GenerationGone)
              .map(
                  generation ->
                      "Generation %d was retired: %s"
                          .formatted(generation.id(), generation.reason()))
              .orElse(Failures.describe(e));
      log.warn("The {} job {} of index {} failed: {}", job.kind(), job.id(), job.index(), reason);
      handler.abandon(job, reason);
      jobs.finish(job.id(), Job.State.FAILED, reason);
    }
  }

  public void stop() {
    loop.close();
    Threads.stop(threads, Duration.ZERO);
  }
}
