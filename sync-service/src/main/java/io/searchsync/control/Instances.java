package io.searchsync.control;

import io.searchsync.config.BadInputException;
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

  private static final String SAME_FOLDER = "INSTR(CONCAT(id, '-'), CONCAT(?, '-')) = 1";

  private final ControlSchema control;
  private final ConfigFile config;
  private final Home home;
  private final String folderId;
  private final String self;

  Instances(ControlSchema control, ConfigFile config, DataFolder folder, Home home) {
    this.control = control;
    this.home = home;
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
          Optional<String> gone = home.lock().map(home::refusal);
          if (gone.isPresent()) {
            return gone;
          }

          control.sql("DELETE FROM instance WHERE id = ?").param(self).update();
          strikeOff(LEASE, "id <> ?", self);
          strikeOff(SILENCE_OF_EARLIER_RUN, SAME_FOLDER, folderId);
          if (any(SAME_FOLDER, folderId)) {
            return Optional.of(
                "%s: another searchsync is running on this folder or a copy of it. Give each instance an empty folder of its own."
                    .formatted(config.place("data-dir")));
          }
          if (any("kafka <> ?", kafkaCluster)) {
            return Optional.of(
                ("%s: another instance is running on %s with another Kafka cluster or its own embedded broker. "
                        + "Give all instances one external cluster, or give this one its own mysql.control-schema.")
                    .formatted(config.place("kafka.bootstrap-servers"), control.store()));
          }
          control
              .sql("INSERT INTO instance VALUES (?, ?, UTC_TIMESTAMP(3), '{}')")
              .params(self, kafkaCluster)
              .update();
          return Optional.empty();
        });
  }

  /** A time far ahead is from before MySQL's clock was put back. */
  private void strikeOff(Duration silence, String condition, String value) {
    control
        .sql(
            "DELETE FROM instance WHERE seen_at NOT BETWEEN UTC_TIMESTAMP(3) - INTERVAL ? SECOND AND UTC_TIMESTAMP(3) + INTERVAL ? SECOND AND "
                + condition)
        .params(silence.toSeconds(), silence.toSeconds(), value)
        .update();
  }

  /** For an empty state that takes over from a lost one. Others would go on under the old name. */
  public void takeNameIfAlone(String installation) {
    control.transaction(
        () -> {
          var unused = home.lock();
          if (count() > 1) {
            throw new BadInputException(
                "--reclaim: another instance is running on %s. Start the others once this one runs."
                    .formatted(control.store()));
          }
          home.takeName(installation);
        });
  }

  /** Only for a caller that knows none to be running. False if all had left in order. */
  public boolean strikeOffAll() {
    return control.sql("DELETE FROM instance").update() > 0;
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
