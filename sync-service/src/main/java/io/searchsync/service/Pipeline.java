package io.searchsync.service;

import io.searchsync.apply.LaneWriters;
import io.searchsync.base.Chore;
import io.searchsync.base.Holdups;
import io.searchsync.base.Loop;
import io.searchsync.base.Threads;
import io.searchsync.capture.Capture;
import io.searchsync.config.Settings;
import io.searchsync.control.Instances;
import io.searchsync.job.JobRunner;
import io.searchsync.job.TaskRunner;
import io.searchsync.kafka.LaneConsumer;
import io.searchsync.status.Readiness;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Starts the parts that this instance's roles call for, and stops them in order. */
@Component
class Pipeline implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Pipeline.class);

  private final Set<Settings.Role> roles;
  private final Capture capture;
  private final LaneConsumer consumer;
  private final LaneWriters writers;
  private final TaskRunner tasks;
  private final JobRunner jobs;
  private final Instances instances;
  private final Readiness readiness;
  private final List<Loop> chores;

  Pipeline(
      Settings settings,
      Capture capture,
      LaneConsumer consumer,
      LaneWriters writers,
      TaskRunner tasks,
      JobRunner jobs,
      Instances instances,
      Readiness readiness,
      Holdups holdups,
      List<Chore> chores) {
    roles = settings.roles();
    this.capture = capture;
    this.consumer = consumer;
    this.writers = writers;
    this.tasks = tasks;
    this.jobs = jobs;
    this.instances = instances;
    this.readiness = readiness;
    this.chores =
        chores.stream()
            .filter(chore -> chore.onEveryInstance() || roles.contains(Settings.Role.JOBS))
            .map(
                chore ->
                    new Loop(
                        chore.activity(),
                        chore.rest(),
                        holdups.reporting(chore.activity(), chore.rank(), chore::run)))
            .toList();
  }

  void start() {
    if (roles.contains(Settings.Role.CAPTURE)) {
      capture.start();
    }
    if (roles.contains(Settings.Role.WRITER)) {
      consumer.start();
      tasks.start();
    }
    if (roles.contains(Settings.Role.JOBS)) {
      jobs.start();
    }
    chores.forEach(Loop::start);
    readiness.markReady();
  }

  /**
   * Sources of work stop first, writes in flight get a few seconds, and the lease is given up last.
   * Whatever is cut short is repeated after the next start, as after a crash.
   */
  @Override
  public void close() {
    if (!readiness.isReady()) {
      return;
    }
    Loop.closeAll(chores);
    capture.stop();
    jobs.stop();
    tasks.stop();
    writers.stop();
    consumer.stop();
    Threads.briefly("leave", instances::leave);
    log.info("Stopped");
  }
}
