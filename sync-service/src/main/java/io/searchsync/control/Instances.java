package io.searchsync.control;

import io.searchsync.config.ConfigFile;
import io.searchsync.config.DataFolder;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** The running instances. One that has not been seen for {@link #LEASE} loses what it owns. */
@Component
public class Instances {
  public static final Duration LEASE = Duration.ofSeconds(8);

  /** SQL for the ids of the instances that are alive. */
  static final String ALIVE =
      "SELECT id FROM instance WHERE seen_at > UTC_TIMESTAMP(3) - INTERVAL "
          + LEASE.toSeconds()
          + " SECOND";

  /** A few heartbeats, and about as long as a restart takes. */
  private static final Duration SILENCE_OF_EARLIER_RUN = Duration.ofSeconds(3);

  private static final String SAME_FOLDER = "SUBSTRING_INDEX(id, '-', 1) = ?";

  private final ControlSchema control;
  private final ConfigFile config;
  private final String folderId;
  private final String self;

  Instances(ControlSchema control, ConfigFile config, DataFolder folder) {
    this.control = control;
    this.config = config;
    folderId = folder.instanceId();
    self = folderId + "-" + HexFormat.of().toHexDigits(new SecureRandom().nextInt());
  }

  /** The data folder's id, and one for this run, so that two processes never pass for one owner. */
  public String self() {
    return self;
  }

  /**
   * Registers this instance in the place of its folder's earlier run, or else says what is in the
   * way. An instance that has crashed is in the way until it has been silent for a while.
   */
  public Optional<String> join(String kafkaCluster) {
    return control.transaction(
        () -> {
          control.sql("SELECT id FROM installation FOR UPDATE").query(Integer.class).single();
          control
              .sql(
                  // A time far ahead is from before MySQL's clock was put back.
                  "DELETE FROM instance WHERE id = ? OR ABS(TIMESTAMPDIFF(SECOND, seen_at, UTC_TIMESTAMP(3))) >= IF("
                      + SAME_FOLDER
                      + ", ?, ?)")
              .params(self, folderId, SILENCE_OF_EARLIER_RUN.toSeconds(), LEASE.toSeconds())
              .update();
          if (any(SAME_FOLDER, folderId)) {
            return Optional.of(
                "%s: another searchsync is running on this folder or a copy of it. Give each instance an empty folder of its own."
                    .formatted(config.place("data-dir")));
          }
          if (any("kafka <> ?", kafkaCluster)) {
            return Optional.of(
                ("%s: another instance is running on the control schema %s with another Kafka cluster or its own embedded broker. "
                        + "Give all instances one external cluster, or give this one its own mysql.control-schema.")
                    .formatted(config.place("kafka.bootstrap-servers"), control.name()));
          }
          control
              .sql("INSERT INTO instance VALUES (?, ?, UTC_TIMESTAMP(3), '{}')")
              .params(self, kafkaCluster)
              .update();
          return Optional.empty();
        });
  }

  private boolean any(String condition, String value) {
    return control
            .sql("SELECT COUNT(*) FROM instance WHERE " + condition)
            .param(value)
            .query(Integer.class)
            .single()
        > 0;
  }

  /**
   * Renews the lease. False if another instance has struck this one off, which must then join
   * again.
   */
  public boolean heartbeat(String report) {
    return control
            .sql("UPDATE instance SET seen_at = UTC_TIMESTAMP(3), report = ? WHERE id = ?")
            .params(report, self)
            .update()
        > 0;
  }

  public List<String> reportsOfOthers() {
    return control
        .sql("SELECT report FROM instance WHERE id <> ? AND id IN (" + ALIVE + ")")
        .param(self)
        .query((row, n) -> row.getString(1))
        .list();
  }

  /** Frees what this instance owns at once. */
  public void leave() {
    control.sql("DELETE FROM instance WHERE id = ?").param(self).update();
  }

  /** How many are running. */
  public int count() {
    return control.sql(ALIVE).query(String.class).list().size();
  }
}
