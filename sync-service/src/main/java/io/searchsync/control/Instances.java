package io.searchsync.control;

import io.searchsync.config.DataFolder;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;

/** The running instances. One that has not been seen for {@link #LEASE} loses what it owns. */
@Component
public class Instances {
  public static final Duration LEASE = Duration.ofSeconds(8);

  /** SQL for the ids of the instances that are alive. */
  public static final String ALIVE =
      "SELECT id FROM instance WHERE seen_at > UTC_TIMESTAMP(3) - INTERVAL "
          + LEASE.toSeconds()
          + " SECOND";

  private final ControlSchema control;
  private final String self;

  Instances(ControlSchema control, DataFolder folder) {
    this.control = control;
    this.self = folder.instanceId();
  }

  public String self() {
    return self;
  }

  /**
   * Registers this instance, unless a live one uses another Kafka cluster and so could not see its
   * events.
   */
  public boolean join(String kafkaCluster) {
    return control.transaction(
        () -> {
          control.sql("SELECT id FROM installation FOR UPDATE").query(Integer.class).single();
          control
              .sql(
                  "DELETE FROM instance WHERE id = ? OR seen_at <= UTC_TIMESTAMP(3) - INTERVAL ? SECOND")
              .params(self, LEASE.toSeconds())
              .update();
          if (control
                  .sql("SELECT COUNT(*) FROM instance WHERE kafka <> ?")
                  .param(kafkaCluster)
                  .query(Integer.class)
                  .single()
              > 0) {
            return false;
          }
          control
              .sql("INSERT INTO instance VALUES (?, ?, UTC_TIMESTAMP(3), '{}')")
              .params(self, kafkaCluster)
              .update();
          return true;
        });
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
}
