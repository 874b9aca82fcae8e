package io.searchsync.service;

import io.searchsync.base.Failures;
import io.searchsync.base.Loop;
import io.searchsync.base.Pause;
import io.searchsync.config.BadInputException;
import io.searchsync.config.ConfigFile;
import io.searchsync.control.ControlSchema;
import io.searchsync.control.Home;
import io.searchsync.control.Instances;
import io.searchsync.index.FileDefinitions;
import io.searchsync.index.Reclaimer;
import io.searchsync.kafka.GroupOffsets;
import io.searchsync.kafka.KafkaCluster;
import io.searchsync.schema.InvalidDefinitionException;
import io.searchsync.search.SearchCluster;
import io.searchsync.source.Mysql;
import io.searchsync.source.ServerChecks;
import io.searchsync.source.Timeline;
import io.searchsync.status.Readiness;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Checks the servers and sets up the control schema. A server that is only unreachable is waited
 * for.
 */
@Component
class Startup {
  private static final Logger log = LoggerFactory.getLogger(Startup.class);
  private static final Duration REMINDER = Duration.ofSeconds(30);

  private final ConfigFile config;
  private final Reclaimer reclaimer;
  private final Home home;
  private final Timeline timeline;
  private final Mysql mysql;
  private final ServerChecks checks;
  private final ControlSchema control;

  private final Instances instances;
  private final SearchCluster cluster;
  private final KafkaCluster kafka;

  private final FileDefinitions files;
  private final Readiness readiness;
  private final CopyGuard copyGuard;
  private final GroupOffsets offsets;

  Startup(
      ConfigFile config,
      Mysql mysql,
      ServerChecks checks,
      ControlSchema control,
      Instances instances,
      SearchCluster cluster,
      KafkaCluster kafka,
      FileDefinitions files,
      Readiness readiness,
      CopyGuard copyGuard,
      GroupOffsets offsets,
      Reclaimer reclaimer,
      Home home,
      Timeline timeline) {
    this.reclaimer = reclaimer;
    this.home = home;
    this.timeline = timeline;
    this.copyGuard = copyGuard;
    this.offsets = offsets;
    this.config = config;
    this.mysql = mysql;
    this.checks = checks;
    this.control = control;

    this.instances = instances;
    this.cluster = cluster;
    this.kafka = kafka;

    this.files = files;
    this.readiness = readiness;
  }

  /**
   * @param reclaim whether an empty state is to take back the indices of the one that was lost
   */
  void prepare(boolean reclaim) {
    untilDone("MySQL at " + mysql.login().address(), this::checkSource);
    untilDone(
        control.store().toString(),
        () -> {
          control.migrate();
          home.claimDatabase();
        });
    untilDone("Elasticsearch at " + config.settings().elasticsearch().url(), cluster::checkAccess);
    untilDone(
        "the control schema to be compared with its indices",
        () -> {
          control.readInstallation(); // Another instance may have taken a lost one's name.
          copyGuard.awaitClearance();
          timeline.prepare();
        });
    untilDone(
        "Kafka",
        () -> {
          join(kafka.connect());
          control.readInstallation();
        });
    if (reclaim) {
      untilDone("the indices to be taken back", reclaimer::run);
    }
    untilDone(
        "the definitions to be applied",
        () -> {
          files.apply();
          offsets.checkAtStart();
        });
  }

  private void checkSource() throws SQLException {
    try (Connection connection = mysql.connect()) {
      List<String> problems = checks.problems(connection);
      if (!problems.isEmpty()) {
        throw new BadInputException(problems);
      }
    }
  }

  /**
   * An instance that has crashed, and whose data folder is gone, looks alive until its lease runs
   * out.
   */
  private void join(String kafkaCluster) {
    long deadline = System.nanoTime() + Instances.LEASE.plusSeconds(2).toNanos();
    Optional<String> obstacle = instances.join(kafkaCluster);
    while (obstacle.isPresent()) {
      if (System.nanoTime() - deadline > 0) {
        throw new BadInputException(obstacle.get());
      }
      Pause.millis(200);
      obstacle = instances.join(kafkaCluster);
    }
  }

  private void untilDone(String what, Loop.Step step) {
    long remindAt = System.nanoTime();
    for (int failures = 1; ; failures++) {
      try {
        step.run();
        return;
      } catch (BadInputException | InvalidDefinitionException | Pause.Stopped e) {
        throw e;
      } catch (Exception e) {
        String waitingFor = what + " (" + Failures.describe(e) + ")";
        readiness.waitingFor(waitingFor);
        log.debug("Start-up is held up", e);
        if (System.nanoTime() - remindAt >= 0) {
          log.warn("Waiting for {}", waitingFor);
          remindAt = System.nanoTime() + REMINDER.toNanos();
        }
        Pause.millis(Pause.backoffMillis(failures));
      }
    }
  }
}
