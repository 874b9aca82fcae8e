package io.searchsync.control;

import io.searchsync.base.Failures;
import java.time.Duration;
import java.util.Objects;
import org.springframework.stereotype.Component;

/** Who captures, and how far capture has come. */
@Component
public class CaptureState {
  /**
   * The server that the position is on. Kept only where the state is not on the source.
   *
   * @param name empty until capture has first begun
   * @param started in epoch seconds
   */
  public record Server(String name, long started) {}

  /**
   * @param position between two transactions
   * @param silentMillis time since capture last showed that it keeps up with the binlog
   */
  public record Progress(
      long era,
      Server server,
      Position position,
      long publishedTick,
      long behindMillis,
      long silentMillis) {
    public Progress silentForAnother(long millis) {
      return new Progress(
          era, server, position, publishedTick, behindMillis, silentMillis + millis);
    }
  }

  private final ControlSchema control;
  private final String self;

  CaptureState(ControlSchema control, Instances instances) {
    this.control = control;
    this.self = instances.self();
  }

  /** Fixes where capture will begin, before the first load reads anything. */
  public void initialize(Position end) {
    control
        .sql(
            "UPDATE capture SET binlog_file = ?, binlog_offset = ?, era = (SELECT era FROM clock) WHERE binlog_file IS NULL")
        .params(end.file(), end.offset())
        .update();
  }

  /** Becomes the capturing instance, unless a live one already is. */
  public boolean acquire() {
    return control
            .sql(
                "UPDATE capture SET owner = ? WHERE ? IN ("
                    + Instances.ALIVE
                    + ") AND (owner IS NULL OR owner = ? OR owner NOT IN ("
                    + Instances.ALIVE
                    + "))")
            .params(self, self, self)
            .update()
        > 0;
  }

  /** Lets another instance try. */
  public void release() {
    control.sql("UPDATE capture SET owner = NULL WHERE owner = ?").param(self).update();
  }

  public Progress progress() {
    return control
        .sql("SELECT *, UTC_TIMESTAMP(3) AS now FROM capture")
        .query(
            (row, n) -> {
              var position =
                  new Position(
                      Objects.toString(row.getString("binlog_file"), ""),
                      row.getLong("binlog_offset"),
                      row.getLong("binlog_created"),
                      Gtids.parse(Objects.toString(row.getString("gtids"), "")));
              return new Progress(
                  row.getLong("era"),
                  new Server(row.getString("server"), row.getLong("server_started")),
                  position,
                  row.getLong("published_tick"),
                  row.getLong("behind_millis"),
                  Duration.between(
                          ControlSchema.instant(row, "moved_at"), ControlSchema.instant(row, "now"))
                      .toMillis());
            })
        .single();
  }

  /**
   * Fails if another instance has taken over, or if the server is no longer the one that the
   * position came from.
   */
  public void store(long era, Position position, long publishedTick, long behindMillis) {
    int stored =
        control
            .sql(
                """
        UPDATE capture SET era = ?, binlog_file = ?, binlog_offset = ?, binlog_created = ?, gtids = ?,
          published_tick = GREATEST(published_tick, ?), behind_millis = ?, moved_at = UTC_TIMESTAMP(3)
        WHERE owner = ? AND ? = (SELECT era FROM clock)""")
            .params(
                era,
                position.file(),
                position.offset(),
                position.fileCreated(),
                position.gtids().toString(),
                publishedTick,
                behindMillis,
                self,
                era)
            .update();
    if (stored == 0) {
      throw new Failures.Explained(
          "Capture: another instance has taken over, or MySQL has failed over");
    }
  }

  /**
   * To be committed together with a position there.
   *
   * @param server with an empty name if the position is on none that is known
   */
  public void setServer(Server server) {
    control
        .sql("UPDATE capture SET server = ?, server_started = ?")
        .params(server.name(), server.started())
        .update();
  }
}
