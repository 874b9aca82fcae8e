package io.searchsync.status;

import io.searchsync.base.Chore;
import io.searchsync.base.Failures;
import io.searchsync.base.Holdups;
import io.searchsync.base.Loop;
import io.searchsync.config.BadInputException;
import io.searchsync.config.StateSettings;
import io.searchsync.control.Debts;
import io.searchsync.control.StateStore;
import io.searchsync.kafka.KafkaCluster;
import io.searchsync.search.SearchCluster;
import io.searchsync.source.Pools;
import io.searchsync.source.ScanReplica;
import io.searchsync.source.Timeline;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Asks each server every few seconds whether it answers, so that an outage shows even when no
 * change is flowing.
 */
@Configuration(proxyBeanMethods = false)
class Probes {
  static final String MYSQL = "reaching MySQL";
  static final String ELASTICSEARCH = "reaching Elasticsearch";
  static final String KAFKA = "reaching Kafka";
  static final String STATE = "reaching the state";

  private record Probe(String activity, Loop.Step step) implements Chore {
    @Override
    public Duration rest() {
      return Duration.ofSeconds(2);
    }

    @Override
    public void run() throws Exception {
      step.run();
    }

    @Override
    public Holdups.Rank rank() {
      return Holdups.Rank.PROBE;
    }

    @Override
    public boolean onEveryInstance() {
      return true;
    }
  }

  @Bean
  Chore mysqlProbe(Timeline timeline, Pools pools, Debts debts) {
    var unordered = new AtomicBoolean();
    return new Probe(
        MYSQL,
        () -> {
          try {
            List<String> problems = timeline.problems();
            if (!problems.isEmpty()) {
              unordered.set(true);
              throw new BadInputException(problems);
            }
            pools.endUselessReads();
            if (unordered.get()) {
              debts.oweAll("MySQL ran for a while with settings under which changes can be missed");
              unordered.set(false);
            }
          } catch (SQLException | RuntimeException e) {
            // New connections may reach a new primary, and take up mended settings.
            timeline.reconnect();
            throw e;
          }
        });
  }

  /** On the source, the state has the probe above. */
  @Bean
  Chore stateProbe(Timeline timeline, StateStore store) {
    return new Probe(
        STATE,
        () -> {
          try {
            if (store.kind() == StateSettings.Store.MYSQL) {
              timeline.tick();
            }
          } catch (RuntimeException e) {
            store.reconnect();
            throw new Failures.Explained(
                "MySQL: cannot write to %s: %s".formatted(store, Failures.rootMessage(e)), e);
          }
        });
  }

  /** A replica that is away pauses scans, and holds up nothing else. */
  @Bean
  Chore replicaProbe(ScanReplica replica) {
    return new Probe("looking at the replica for scans", replica::look);
  }

  @Bean
  Chore elasticsearchProbe(SearchCluster cluster) {
    return new Probe(ELASTICSEARCH, cluster::checkAccess);
  }

  @Bean
  Chore kafkaProbe(KafkaCluster kafka) {
    return new Probe(KAFKA, kafka::id);
  }
}
