package io.searchsync.config;

import java.util.Set;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Everything under the key {@code searchsync}.
 *
 * @param indicesDir folder of index definitions, relative to the config file
 * @param dataDir folder for this instance's identity, generated token, embedded broker and embedded
 *     state, relative to the config file
 * @param roles what this instance does: capture (reads the binlog), writer (writes changes and runs
 *     tasks), jobs (drives jobs and housekeeping)
 */
public record Settings(
    @DefaultValue MysqlSettings mysql,
    @DefaultValue StateSettings state,
    @DefaultValue ElasticsearchSettings elasticsearch,
    @DefaultValue KafkaSettings kafka,
    @DefaultValue AdminSettings admin,
    @DefaultValue WriteSettings write,
    @DefaultValue ReindexSettings reindex,
    @DefaultValue ReconcileSettings reconcile,
    @DefaultValue DeadLetterSettings deadLetters,
    @DefaultValue(Settings.INDICES_DIR) String indicesDir,
    @DefaultValue(Settings.DATA_DIR) String dataDir,
    @DefaultValue({"capture", "writer", "jobs"}) Set<Role> roles) {

  static final String INDICES_DIR = "indices";
  static final String DATA_DIR = "data";

  /** A part of the service that can be switched off. */
  public enum Role {
    CAPTURE,
    WRITER,
    JOBS
  }

  public Settings {
    Require.that(
        !kafka.embedded() || roles.size() == Role.values().length,
        "roles",
        "can be narrowed only with an external Kafka cluster; set kafka.bootstrap-servers or remove it");
    Require.that(
        state.effectiveStore() != StateSettings.Store.EMBEDDED
            || roles.size() == Role.values().length,
        "roles",
        "can be narrowed only where instances share their state; set state.store to mysql or remove it");
  }
}
